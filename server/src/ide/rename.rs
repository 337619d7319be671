//! Rename, for whatever the cursor is on.

use super::cursor::{self, Definition};
use crate::document::Role;
use crate::refactor::rename::{
    heading_index, owner_of_bundled, rename_file, rename_heading, rename_skill,
};
use crate::refactor::{Change, Result};
use crate::text::Span;
use crate::workspace::FileContext;

pub struct Renamable {
    pub span: Span,
    pub current: String,
    pub moves_files: bool,
}

/// `None` if there is no symbol under the cursor, or another Markdown server should rename it.
pub fn prepare(file: &FileContext, offset: usize) -> Result<Option<Renamable>> {
    let Some(symbol) = cursor::symbol_at(file, offset) else { return Ok(None) };
    let current = match &symbol.definition {
        Definition::Skill(_) => symbol.span.of(file.text()).to_string(),
        Definition::Anchor(anchor)
            if matches!(file.role, Role::Instructions | Role::Prose)
                && anchor.path == file.document.path =>
        {
            return Ok(None);
        }
        Definition::Anchor(anchor) => {
            let document = file.workspace.document(&anchor.path);
            document.markdown().headings[heading_index(&document, anchor)?]
                .title_span
                .of(&document.text)
                .to_string()
        }
        Definition::File { path, .. } => {
            owner_of_bundled(file, path)?;
            file.document
                .reference_at(offset)
                .map(|reference| reference.decoded(file.text()).into())
                .unwrap_or_default()
        }
    };
    Ok(Some(Renamable {
        span: symbol.span,
        current,
        moves_files: !matches!(symbol.definition, Definition::Anchor(_)),
    }))
}

pub fn rename(file: &FileContext, offset: usize, new: &str) -> Result<Change> {
    let symbol = cursor::symbol_at(file, offset)
        .ok_or("There is no skill, file or heading here to rename.")?;
    match symbol.definition {
        Definition::Skill(skill) => {
            rename_skill(file.workspace, &skill, new.trim().trim_start_matches(['/', '$']))
        }
        Definition::File { path, is_folder, base } => {
            rename_file(file, &path, is_folder, &base, new.trim())
        }
        Definition::Anchor(anchor) => rename_heading(file, &anchor, new.trim()),
    }
}
