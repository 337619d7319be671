//! Go to definition, and document links.

use super::cursor::{self, Definition};
use crate::text::{Location, Span};
use crate::workspace::{FileContext, Skill, Workspace};

/// The text under the cursor, and where it leads.
pub fn definition(file: &FileContext, offset: usize) -> Option<(Span, Location)> {
    let document = &file.document;
    let follow = |(span, reference)| Some((span, cursor::destination(file, reference)?));
    let by_path = || {
        document.reference_at(offset).map(|reference| (reference.span, reference)).and_then(follow)
    };
    cursor::reference_or_link_at(document, offset).and_then(follow).or_else(by_path).or_else(|| {
        let symbol = cursor::symbol_at(file, offset)?;
        let Definition::Skill(skill) = symbol.definition else { return None };
        Some((symbol.span, name_of(file.workspace, &skill)))
    })
}

/// Every reference that leads to a file, and every use of a link definition that does.
pub fn links(file: &FileContext) -> Vec<(Span, Location)> {
    let document = &file.document;
    let markdown = document.markdown();
    let uses = markdown.definition_uses.iter().filter_map(|(span, definition)| {
        let link = markdown.links.get(
            markdown.links.partition_point(|link| link.destination.start < definition.start),
        )?;
        Some((
            *span,
            document.reference_at(link.destination.start).filter(|_| link.span == *definition)?,
        ))
    });
    let all = document.references().iter().map(|reference| (reference.span, reference)).chain(uses);
    let mut links: Vec<_> = all
        .filter_map(|(span, reference)| Some((span, cursor::destination(file, reference)?)))
        .collect();
    links.sort();
    links
}

pub(super) fn name_of(workspace: &Workspace, skill: &Skill) -> Location {
    let span = workspace.document(&skill.file).name_span();
    Location { path: skill.file.clone(), span: span.unwrap_or_default() }
}
