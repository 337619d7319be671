//! Tests through the built program. Those that need the internals are in `src/tests`.

mod baseline;
mod capabilities;
mod catalog;
mod cli;
mod compat;
mod completion;
mod doctor;
mod editing;
mod failures;
mod features;
mod fixes;
mod freshness;
mod hook;
mod ignore_rules;
mod layers;
mod limits;
#[cfg(unix)]
mod linked_renames;
mod loaders;
mod manifests;
mod misplaced;
mod pack;
mod protocol;
mod readers;
mod refactor;
mod refactor_commands;
mod reports;
mod requests;
#[cfg(unix)]
mod scripts;
mod selection;
mod suggestions;
mod support;
#[cfg(unix)]
mod symlinks;
mod sync;
#[cfg(unix)]
mod writes;
