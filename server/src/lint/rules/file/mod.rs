//! Rules about a file as a whole: its name, its bytes and its size.

pub mod byte_order_mark;
pub mod file_name_case;
pub mod invalid_encoding;
pub mod limit_exceeded;
pub mod unreadable_file;

use crate::model::Role::{self, Bundled, Cases, Config, Evals, Guideline, OpenAi, SkillFile};

const FILES_READ: &[Role] = &[SkillFile, Bundled, Cases, Evals, OpenAi, Guideline, Config];
