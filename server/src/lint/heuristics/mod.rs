//! Guesses about what an author meant, with their cue words. A guess may lower a level, withhold a
//! fix or suggest a repair. It never makes a fix safe.

pub mod commands;
pub mod descriptions;
pub mod dollars;
pub mod fields;
pub mod file_names;
pub mod missing_paths;
pub mod path_cues;
pub mod path_suggestion;
pub mod permissions;
pub mod placeholders;
pub mod plugins;
pub mod samples;
pub mod templates;
