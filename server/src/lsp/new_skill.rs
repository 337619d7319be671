//! The answer to `skill-lsp/newSkill`: the file that starts a skill, for the editor to write.

use ls_types::{Range, Uri};
use serde::{Deserialize, Serialize};

use super::uri;
use super::view::View;
use crate::document::Document;
use crate::refactor::{Result, new_skill};
use crate::text::Span;

const NOT_ON_DISK: &str = "A skill needs a folder on the disk.";

#[derive(Deserialize)]
pub struct Params {
    parent: String,
    name: String,
}

#[derive(Serialize)]
pub struct Template {
    uri: Uri,
    text: String,
    /// The description, which the author has yet to write.
    selection: Range,
}

pub fn template(view: &View, params: &Params) -> Result<Template> {
    let parent = uri::to_path(&params.parent).ok_or(NOT_ON_DISK)?;
    let mut change = new_skill::create(&view.workspace(), &parent, &params.name, None)?;
    let (path, text) = change.created.remove(0);
    let start = text.find(new_skill::DESCRIPTION_PLACEHOLDER).unwrap_or_default();
    let description = Span::sized(start, new_skill::DESCRIPTION_PLACEHOLDER.len());
    Ok(Template {
        uri: uri::from_path(&path).ok_or(NOT_ON_DISK)?,
        selection: view.converter().range(&Document::new(path, text.clone()), description),
        text,
    })
}
