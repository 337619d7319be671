//! Facts as data: the specification, the clients, and the files of other tools.

pub mod claude_code;
pub(crate) mod clawhub;
pub mod client;
pub mod client_discovery;
pub mod client_fields;
pub mod client_plugins;
pub mod clients;
pub mod dialect;
pub mod discovery;
pub mod fields;
pub mod forma;
pub mod framing;
pub mod limits;
pub mod listing;
pub mod manifest_fields;
pub mod manifest_schema;
pub(crate) mod manifests;
pub mod openai_yaml;
pub mod outcome;
pub mod plugins;
pub mod shape;
pub mod skill_gate;
pub mod spec_evals;
pub(crate) mod systems;
