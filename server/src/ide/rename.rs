//! Rename, for whatever the cursor is on.

use super::cursor::{self, Thing};
use crate::document::Role;
use crate::refactor::rename::{
    heading_index, owner_of_bundled, rename_file, rename_heading, rename_skill,
};
use crate::refactor::{Change, Result};
use crate::text::Span;
use crate::workspace::Subject;

pub struct Renamable {
    pub span: Span,
    pub current: String,
    pub moves_files: bool,
}

/// `None` if there is nothing of ours under the cursor.
pub fn prepare(subject: &Subject, offset: usize) -> Result<Option<Renamable>> {
    let Some(pointed) = cursor::thing_at(subject, offset) else { return Ok(None) };
    let current = match &pointed.thing {
        Thing::Skill(_) => pointed.span.of(subject.text()).to_string(),
        Thing::Anchor(anchor)
            if matches!(subject.role, Role::Instructions | Role::Prose)
                && anchor.path == subject.document.path =>
        {
            return Ok(None);
        }
        Thing::Anchor(anchor) => {
            let document = subject.workspace.document(&anchor.path);
            document.markdown().headings[heading_index(&document, anchor)?]
                .title_span
                .of(&document.text)
                .to_string()
        }
        Thing::File { path, .. } => {
            owner_of_bundled(subject, path)?;
            subject
                .document
                .reference_at(offset)
                .map(|reference| reference.decoded(subject.text()).into())
                .unwrap_or_default()
        }
    };
    Ok(Some(Renamable {
        span: pointed.span,
        current,
        moves_files: !matches!(pointed.thing, Thing::Anchor(_)),
    }))
}

pub fn rename(subject: &Subject, offset: usize, new: &str) -> Result<Change> {
    let pointed = cursor::thing_at(subject, offset)
        .ok_or("There is no skill, file or heading here to rename.")?;
    match pointed.thing {
        Thing::Skill(skill) => {
            rename_skill(&subject.workspace, &skill, new.trim().trim_start_matches(['/', '$']))
        }
        Thing::File { path, is_folder, base } => {
            rename_file(subject, &path, is_folder, &base, new.trim())
        }
        Thing::Anchor(anchor) => rename_heading(subject, &anchor, new.trim()),
    }
}
