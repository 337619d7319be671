//! Tests through the built program. Those that need the internals are in `src/tests`.

mod baseline;
mod bulk_repairs;
mod capabilities;
mod catalog;
mod check;
mod compat;
mod completion;
mod doctor;
mod extraction;
mod failures;
mod features;
mod fixes;
mod freshness;
mod hook;
mod house_rules;
mod ignore_rules;
mod init;
mod installed_plugins;
mod layers;
mod leftovers;
mod limits;
#[cfg(unix)]
mod linked_renames;
mod loaders;
mod manifests;
mod mentions;
mod misplaced;
mod new_files;
mod one_answer;
mod pack;
mod protected_files;
mod protocol;
mod refactor;
mod refactor_commands;
mod reports;
mod requests;
mod safe_fixes;
#[cfg(unix)]
mod scripts;
mod selection;
mod side_effects;
mod suggestions;
mod support;
#[cfg(unix)]
mod symlinks;
mod sync;
#[cfg(unix)]
mod writes;
