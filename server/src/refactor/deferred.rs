//! Refactorings that are offered without their edits, which are computed once the user picks one.

use std::path::Path;

use super::extract::Section;
use super::init;
use super::{Change, Result, copy, extract, moves, rename};
use crate::text::paths;
use crate::text::words::{code, one_line, printable, shorten};
use crate::workspace::FileContext;

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub enum Refactoring {
    /// The offsets of the headings, and an existing file, relative to the document's folder.
    Extract(Vec<usize>, Option<String>),
    CopyIntoSkill(usize),
    /// Writes a config and a schema for the workspace folder.
    Init,
    RenameFolder,
    /// The old and the new path, relative to the document's folder.
    Move(String, String),
}

impl Refactoring {
    pub fn moving(file: &FileContext, from: &Path, to: &Path) -> Self {
        let [from, to] = [from, to].map(|path| paths::relative(file.document.folder(), path));
        Self::Move(from, to)
    }

    /// The extraction of `sections` and its title, if the extraction is possible.
    pub fn extracting(
        file: &FileContext,
        sections: &[Section],
        to: Option<&Path>,
    ) -> Option<(String, Self)> {
        let path =
            paths::relative(file.fallback_root(), &extract::destination(file, sections, to).ok()?);
        let what = match sections {
            [only] => format!("“{}”", printable(&shorten(&one_line(&only.heading.title), 60))),
            _ => format!("{} sections", sections.len()),
        };
        let title = format!(
            "Extract {what} to {}{}",
            if to.is_some() { "the end of " } else { "" },
            code(&path)
        );
        let offsets = sections.iter().map(|section| section.span.start).collect();
        Some((
            title,
            Self::Extract(offsets, to.map(|to| paths::relative(file.document.folder(), to))),
        ))
    }

    pub fn run(&self, file: &FileContext) -> Result<Change> {
        match (self, &file.skill, file.document.field_text("name")) {
            (Self::Extract(offsets, to), ..) => {
                let mut sections = extract::sections(file);
                sections.retain(|section| offsets.contains(&section.span.start));
                let to = to.as_ref().map(|to| paths::join(file.document.folder(), to));
                extract::extract(file, sections, to.as_deref(), None)
            }
            (Self::CopyIntoSkill(offset), ..) => copy::copy_into_skill(file, *offset, &[]),
            (Self::RenameFolder, Some(skill), Some(name)) => {
                rename::rename_skill(file.workspace, skill, name)
            }
            (Self::Move(from, to), ..) => {
                let [from, to] =
                    [from, to].map(|relative| paths::join(file.document.folder(), relative));
                moves::move_path(file.workspace, &from, &to, file.fallback_root())
            }
            (Self::Init, ..) => init::create(
                file.workspace,
                file.workspace
                    .root_of(&file.document.path)
                    .ok_or("The skill is outside the workspace.")?,
            ),
            (Self::RenameFolder, ..) => Err("The skill has no name.".into()),
        }
    }
}
