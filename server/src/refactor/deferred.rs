//! Refactorings that are offered by name, since their search should wait until one is chosen.

use std::path::Path;

use super::{Change, Result, copy, extract, moves, rename};
use crate::text::paths;
use crate::workspace::Subject;

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub enum Refactoring {
    /// The offset is that of the heading.
    Extract(usize),
    CopyIntoSkill(usize),
    RenameFolder,
    /// From and to, both from the document's folder.
    Move(String, String),
}

impl Refactoring {
    pub fn moving(subject: &Subject, from: &Path, to: &Path) -> Self {
        let [from, to] = [from, to].map(|path| paths::relative(subject.document.folder(), path));
        Self::Move(from, to)
    }

    pub fn run(&self, subject: &Subject) -> Result<Change> {
        match (self, &subject.skill, subject.document.field_text("name")) {
            (Self::Extract(offset), ..) => extract::extract(subject, *offset),
            (Self::CopyIntoSkill(offset), ..) => copy::copy_into_skill(subject, *offset),
            (Self::RenameFolder, Some(skill), Some(name)) => {
                rename::rename_skill(&subject.workspace, skill, name)
            }
            (Self::Move(from, to), ..) => {
                let [from, to] = [from, to].map(|way| paths::join(subject.document.folder(), way));
                moves::move_path(&subject.workspace, &from, &to, subject.home())
            }
            (Self::RenameFolder, ..) => Err("The skill has no name.".into()),
        }
    }
}
