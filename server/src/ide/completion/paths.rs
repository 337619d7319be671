//! The files in the folder that is being typed, and the anchors in a file.

use super::{Completion, Kind};
use crate::document::reference::{Base, base_of_variable, decode, encode_link};
use crate::syntax::paths::variable_len;
use crate::text::{Span, paths};
use crate::workspace::FileContext;
use crate::workspace::files::SKIPPED_FOLDERS;

const MAX_ENTRIES: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PathSyntax {
    /// Relative to the document, and percent-encoded.
    Link,
    Plain,
}

/// Completes `typed`, a path that may start with a variable and end in a `#fragment`.
pub fn complete(file: &FileContext, typed: Span, syntax: PathSyntax) -> Vec<Completion> {
    let written = typed.of(file.text());
    let (base, typed) =
        match variable_len(written).map(|len| (base_of_variable(&written[..len]), len)) {
            Some((Some(base), len)) => (base, Span::new(typed.start + len, typed.end)),
            None if !written.starts_with(['/', '~']) && !written.contains(':') => {
                (Base::Relative, typed)
            }
            _ => return Vec::new(),
        };
    match typed.of(file.text()).split_once('#') {
        Some((path, _)) => {
            anchors(file, base, &decode(path), Span::new(typed.start + path.len() + 1, typed.end))
        }
        None => entries(file, base, typed, syntax),
    }
}

pub fn entries(file: &FileContext, base: Base, typed: Span, syntax: PathSyntax) -> Vec<Completion> {
    let written = typed.of(file.text());
    let (folder, name) = written.split_at(written.rfind('/').map_or(0, |at| at + 1));
    let span = Span::new(typed.start + folder.len(), typed.end);
    let rest = file.text()[span.end..]
        .split(|c: char| !c.is_ascii_alphanumeric() && !"._-%".contains(c))
        .next();
    let whole_name =
        Span::new(span.start, span.end + rest.unwrap_or_default().trim_end_matches('.').len());
    let resolver = file.resolver();
    let mut completions: Vec<Completion> = Vec::new();
    for base in resolver.bases(base).take(if syntax == PathSyntax::Link { 1 } else { 2 }) {
        let resolution = resolver.follow(base, &decode(folder));
        let Some(folder) = resolution
            .target()
            .map(|target| &target.path)
            .filter(|folder| file.is_inside_workspace(folder))
        else {
            continue;
        };
        let listing = file.workspace.files.listing(folder).unwrap_or_default();
        let shown = listing.entries().iter().take(MAX_ENTRIES).filter(|entry| {
            let is_hidden = (entry.name.starts_with('.') && !name.starts_with('.'))
                || SKIPPED_FOLDERS.contains(&entry.name.as_str());
            !is_hidden
                && !entry.name.contains(char::is_control)
                && folder.join(&entry.name) != file.document.path
        });
        completions.extend(shown.map(|entry| {
            let (kind, slash, span) = if entry.item.is_folder {
                (Kind::Folder, "/", span)
            } else {
                (Kind::File, "", whole_name)
            };
            let text = if syntax == PathSyntax::Link {
                encode_link(&entry.name)
            } else {
                entry.name.clone()
            } + slash;
            Completion {
                text,
                retrigger: entry.item.is_folder,
                ..Completion::new(kind, span, format!("{}{slash}", entry.name))
            }
        }));
    }
    completions.sort_by(|a, b| a.label.cmp(&b.label));
    completions.dedup_by(|a, b| a.label == b.label);
    completions
}

fn anchors(file: &FileContext, base: Base, path: &str, span: Span) -> Vec<Completion> {
    let resolver = file.resolver();
    let mut files = resolver
        .bases(base)
        .filter_map(|base| Some(resolver.follow(base, path).target()?.path.clone()));
    let document = match files
        .next()
        .filter(|target| paths::is_markdown(target) && file.is_inside_workspace(target))
    {
        _ if path.is_empty() => file.document.clone(),
        Some(target) => file.workspace.document(&target),
        None => return Vec::new(),
    };
    let markdown = document.markdown();
    let anchors =
        markdown.anchor_names().enumerate().take(MAX_ENTRIES).filter(|(_, name)| !name.is_empty());
    let title =
        |index: usize| markdown.headings.get(index).map(|heading| heading.title.to_string());
    anchors
        .map(|(index, name)| Completion {
            detail: title(index),
            ..Completion::new(Kind::Anchor, span, name)
        })
        .collect()
}
