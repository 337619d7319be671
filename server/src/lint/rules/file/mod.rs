//! Rules about a file as a whole: its name, its bytes and its size.

pub mod byte_order_mark;
pub mod file_name_case;
pub mod internal_error;
pub mod invalid_encoding;
pub mod limit_exceeded;
pub mod unportable_file_name;
pub mod unreadable_file;

use super::prelude::{Context, Level};
use crate::document::Role::{self, Bundled, Cases, Config, Evals, Guideline, OpenAi, SkillFile};

const FILES_READ: &[Role] =
    &[SkillFile, Bundled, Cases, Evals, OpenAi, Guideline, Config, Role::Manifest];

/// A skill still loads if one of its bundled files, or a manifest, cannot be read.
fn level(context: &Context) -> Level {
    if matches!(context.file.role, Bundled | Role::Manifest) {
        Level::Warning
    } else {
        Level::Error
    }
}
