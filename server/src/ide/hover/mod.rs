//! Hovers, as Markdown.

pub mod compatibility;
mod config;
pub(super) mod field;
pub(super) mod manifest;
mod reference;

use super::cursor::{self, Definition};
use super::markup::escape;
use crate::document::{Role, arguments};
use crate::spec::claude_code::{ARGUMENTS, ARGUMENTS_DOC, VARIABLES};
use crate::syntax::substitutions::dollars;
use crate::text::words::shorten;
use crate::text::{Span, paths};
use crate::workspace::FileContext;

const MAX_DESCRIPTION_CHARACTERS: usize = 1024;

/// Any hover but that on the opening `---`, which needs the home folder.
pub fn at(file: &FileContext, offset: usize) -> Option<(Span, String)> {
    if file.role == Role::Config {
        return config::at(file, offset);
    }
    variable(file, offset)
        .or_else(|| reference::at(file, offset))
        .or_else(|| mention(file, offset))
        .or_else(|| {
            if file.role == Role::Manifest {
                manifest::at(file, offset)
            } else {
                field::at(file, offset)
            }
        })
}

/// The opening `---`, if the cursor is on it. Its hover shows which clients load the skill.
pub(crate) fn opening_fence_at(file: &FileContext, offset: usize) -> Option<Span> {
    let fence = file.document.frontmatter()?.open;
    (file.role == Role::SkillFile && fence.has_cursor(offset)).then_some(fence)
}

fn variable(file: &FileContext, offset: usize) -> Option<(Span, String)> {
    if file.role != Role::SkillFile {
        return None;
    }
    let mut all = dollars(file.text(), file.document.body_start());
    let dollar = all.find(|dollar| dollar.span.contains(offset))?;
    let builtin_doc =
        VARIABLES.iter().find(|(name, _)| *name == dollar.name).map(|(_, doc)| doc.to_string());
    let argument_doc = || {
        arguments::names(&file.document)
            .iter()
            .position(|name| *name == dollar.name)
            .map(arguments::describe)
    };
    let meaning = if dollar.name == ARGUMENTS {
        ARGUMENTS_DOC.into()
    } else {
        builtin_doc.or_else(argument_doc)?
    };
    Some((
        dollar.span,
        format!("`{}`: replaced by Claude Code.\n\n{meaning}", dollar.span.of(file.text())),
    ))
}

/// On a mention of a skill: its name, path and description.
fn mention(file: &FileContext, offset: usize) -> Option<(Span, String)> {
    let symbol = cursor::symbol_at(file, offset)?;
    let Definition::Skill(skill) = symbol.definition else { return None };
    let is_mention = file.mention_at(offset).is_some_and(|mention| mention.name == symbol.span);
    if !is_mention || !file.workspace.is_inside_workspace(&skill.file, &skill.root) {
        return None;
    }
    let document = file.workspace.document(&skill.file);
    let name = escape(document.field_text("name").unwrap_or(skill.folder_name()));
    let description = escape(&shorten(
        document.field_text("description").unwrap_or("No description."),
        MAX_DESCRIPTION_CHARACTERS,
    ));
    let path = escape(&paths::relative(
        file.workspace.root_of(&skill.file).unwrap_or(skill.parent()),
        &skill.file,
    ));
    Some((symbol.span, format!("**{name}** · {path}\n\n{description}")))
}
