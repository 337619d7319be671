//! Refactorings that are offered without their edits, which are computed once the user picks one.

use std::path::Path;

use super::extract::Section;
use super::{Change, Result, copy, extract, moves, rename};
use crate::text::paths;
use crate::text::words::{code, one_line, printable, shorten};
use crate::workspace::FileContext;

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub enum Refactoring {
    /// The offset is that of the heading.
    Extract(usize),
    CopyIntoSkill(usize),
    RenameFolder,
    /// The old and the new path, relative to the document's folder.
    Move(String, String),
}

impl Refactoring {
    pub fn moving(file: &FileContext, from: &Path, to: &Path) -> Self {
        let [from, to] = [from, to].map(|path| paths::relative(file.document.folder(), path));
        Self::Move(from, to)
    }

    /// The extraction of `section` and its title, if the extraction is possible.
    pub fn extracting(file: &FileContext, section: Section) -> Option<(String, Self)> {
        let path =
            paths::relative(file.fallback_root(), &extract::destination(file, section).ok()?);
        let heading = one_line(&section.heading.title);
        let title = format!("Extract “{}” to {}", printable(&shorten(&heading, 60)), code(&path));

        Some((title, Self::Extract(section.span.start)))
    }

    pub fn run(&self, file: &FileContext) -> Result<Change> {
        match (self, &file.skill, file.document.field_text("name")) {
            (Self::Extract(offset), ..) => extract::extract(file, *offset),
            (Self::CopyIntoSkill(offset), ..) => copy::copy_into_skill(file, *offset),
            (Self::RenameFolder, Some(skill), Some(name)) => {
                rename::rename_skill(file.workspace, skill, name)
            }
            (Self::Move(from, to), ..) => {
                let [from, to] =
                    [from, to].map(|relative| paths::join(file.document.folder(), relative));
                moves::move_path(file.workspace, &from, &to, file.fallback_root())
            }
            (Self::RenameFolder, ..) => Err("The skill has no name.".into()),
        }
    }
}
