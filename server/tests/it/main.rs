//! One test binary. Rules are checked in process on real files, the rest through the built program.

mod catalog;
mod cli;
mod compat;
mod completion;
mod docs;
mod doctor;
mod evals;
mod failures;
mod features;
mod fixes;
mod freshness;
mod index;
mod layers;
mod loaders;
mod properties;
mod protocol;
mod readers;
mod refactor;
mod reports;
mod requests;
mod robustness;
mod rules;
mod selection;
mod shipping;
mod suggestions;
mod support;
