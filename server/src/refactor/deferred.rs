//! Refactorings that are offered by name, since their search should wait until one is chosen.

use super::{Change, Result, copy, extract, rename};
use crate::text::paths;
use crate::workspace::Subject;

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub enum Refactoring {
    /// The offset is that of the heading.
    Extract(usize),
    CopyIntoSkill(usize),
    RenameFolder,
    /// The way from the skill's folder to its new one.
    MoveSkill(String),
}

impl Refactoring {
    pub fn run(&self, subject: &Subject) -> Result<Change> {
        match (self, &subject.skill, subject.document.field_text("name")) {
            (Self::Extract(offset), ..) => extract::extract(subject, *offset),
            (Self::CopyIntoSkill(offset), ..) => copy::copy_into_skill(subject, *offset),
            (Self::RenameFolder, Some(skill), Some(name)) => {
                rename::rename_skill(&subject.workspace, skill, name)
            }
            (Self::MoveSkill(way), Some(skill), _) => {
                rename::move_skill(&subject.workspace, skill, paths::join(&skill.root, way))
            }
            (Self::RenameFolder | Self::MoveSkill(_), ..) => Err("The skill has no name.".into()),
        }
    }
}
