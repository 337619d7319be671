//! One test binary. Rules are checked in process on real files, the rest through the built program.

mod catalog;
mod cli;
mod compat;
mod completion;
mod docs;
mod evals;
mod failures;
mod features;
mod fixes;
mod freshness;
mod index;
mod layers;
mod properties;
mod protocol;
mod refactor;
mod reports;
mod requests;
mod robustness;
mod rules;
mod support;
