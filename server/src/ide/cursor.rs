//! Finds the symbol at the cursor: a skill, a file or an anchor.

use std::path::{Path, PathBuf};

use crate::document::reference::Reference;
use crate::document::{Document, Role};
use crate::spec::fields::SKILL_FILE;
use crate::text::lines::lines_in;
use crate::text::{Location, Span};
use crate::workspace::{FileContext, Skill};

pub struct SymbolAtCursor {
    /// The text under the cursor that refers to the definition.
    pub span: Span,
    pub definition: Definition,
}

pub enum Definition {
    Skill(Skill),
    File {
        path: PathBuf,
        is_folder: bool,
        /// The folder that the path was written from.
        base: PathBuf,
    },
    /// A heading or an HTML id, by its whole span.
    Anchor(Location),
}

pub fn symbol_at(file: &FileContext, offset: usize) -> Option<SymbolAtCursor> {
    file.document
        .reference_at(offset)
        .and_then(|reference| referenced(file, reference, offset))
        .or_else(|| named_skill(file, offset))
        .or_else(|| heading(&file.document, offset))
}

/// The reference under the cursor, or the destination of the link whose label is under the cursor.
pub fn reference_or_link_at(document: &Document, offset: usize) -> Option<(Span, &Reference)> {
    let markdown = document.markdown();
    let by_link = || {
        let used = markdown.definition_uses.iter().find(|(span, _)| span.contains(offset));
        let link = match used {
            Some((_, definition)) => markdown.links.iter().find(|link| link.span == *definition)?,
            None => markdown.links.iter().find(|link| link.span.contains(offset))?,
        };
        Some((
            used.map_or(link.span, |(span, _)| *span),
            document.reference_at(link.destination.start)?,
        ))
    };
    by_link().or_else(|| document.reference_at(offset).map(|reference| (reference.span, reference)))
}

/// Where a reference leads, if that is a file: to its heading or its line, or else to its start.
pub fn destination(file: &FileContext, reference: &Reference) -> Option<Location> {
    let resolution = file.resolver().resolve(reference);
    let target = resolution.target()?;
    let path =
        if target.is_folder { skill_file_in(file, &target.path)? } else { target.path.clone() };
    let anchor = file.anchor_of(reference, &path).or_else(|| lines_of(file, reference, &path));
    let is_dead_local_anchor = anchor.is_none() && reference.path.is_empty();
    (!is_dead_local_anchor).then(|| Location { path, span: anchor.unwrap_or_default() })
}

/// The lines that `#L20` or `#L20-L30` names. Past the end of the file, that is its last line.
fn lines_of(file: &FileContext, reference: &Reference, path: &Path) -> Option<Span> {
    let fragment = reference.fragment?.of(file.text()).strip_prefix('L')?;
    let (first, last) = fragment.split_once('-').unwrap_or((fragment, fragment));
    let (first, last) = (line_number(first)?, line_number(last.trim_start_matches('L'))?);
    if path != file.document.path && !file.is_inside_workspace(path) {
        return None;
    }
    let document = file.workspace.document(path);
    let lines = lines_in(&document.text, Span::new(0, document.text.trim_end().len()));
    let start = lines.clone().take(first.min(last)).last()?.start;
    Some(Span::new(start, lines.take(first.max(last)).last()?.end()))
}

/// GitHub may add a column: `L20C5`.
fn line_number(written: &str) -> Option<usize> {
    written.split('C').next()?.parse().ok()
}

fn skill_file_in(file: &FileContext, folder: &Path) -> Option<PathBuf> {
    Some(folder.join(SKILL_FILE)).filter(|path| file.workspace.is_file(path))
}

fn referenced(file: &FileContext, reference: &Reference, offset: usize) -> Option<SymbolAtCursor> {
    let resolver = file.resolver();
    let resolution = resolver.resolve(reference);
    let target = resolution.target()?;
    match reference
        .fragment
        .filter(|fragment| fragment.has_cursor(offset) || reference.path.is_empty())
    {
        Some(span) => {
            let anchor = file.anchor_of(reference, &target.path)?;
            Some(SymbolAtCursor {
                span,
                definition: Definition::Anchor(Location {
                    path: target.path.clone(),
                    span: anchor,
                }),
            })
        }
        None => {
            let definition = Definition::File {
                path: target.path.clone(),
                is_folder: target.is_folder,
                base: target.base.to_path_buf(),
            };
            Some(SymbolAtCursor { span: reference.path, definition })
        }
    }
}

fn named_skill(file: &FileContext, offset: usize) -> Option<SymbolAtCursor> {
    let document = &file.document;
    let declared_name = if file.role == Role::SkillFile {
        document.yaml().entry("name")
    } else {
        document.evals().skill_entry()
    };
    if let Some(entry) = declared_name
        .filter(|entry| entry.span().has_cursor(offset) && entry.value.text().is_some())
    {
        let span = entry.value.text_span(&document.text).unwrap_or(entry.value.span);
        return Some(SymbolAtCursor { span, definition: Definition::Skill(file.skill.clone()?) });
    }
    let mention = file.mention_at(offset)?;
    Some(SymbolAtCursor {
        span: mention.name,
        definition: Definition::Skill(Skill::at(&file.mentioned_skill(&mention)?.file)),
    })
}

fn heading(document: &Document, offset: usize) -> Option<SymbolAtCursor> {
    let heading =
        document.markdown().headings.iter().find(|heading| heading.span.has_cursor(offset))?;
    Some(SymbolAtCursor {
        span: heading.title_span,
        definition: Definition::Anchor(Location {
            path: document.path.clone(),
            span: heading.span,
        }),
    })
}
