//! The files in the folder that is being typed, and the anchors in a file.

use std::path::Path;

use unicode_normalization::char::is_combining_mark;

use super::whole_word;
use super::word_in_prose;
use super::{Completion, Kind};
use crate::document::reference::{Base, base_of_variable, decode, encode_link};
use crate::document::reference::{Form, Reference};
use crate::syntax::paths::has_known_extension;
use crate::syntax::paths::variable_len;
use crate::text::{Span, paths};
use crate::workspace::FileContext;
use crate::workspace::files::SKIPPED_FOLDERS;

const MAX_ENTRIES: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PathSyntax {
    /// Relative to the document, and percent-encoded.
    Link,
    /// A link's destination in angle brackets, which may have spaces.
    Bracketed,
    Plain,
}

/// Completes `typed`, a path that may start with a variable and end in a `#fragment`.
pub fn complete(file: &FileContext, typed: Span, syntax: PathSyntax) -> Vec<Completion> {
    let written = typed.of(file.text());
    let (base, typed) =
        match variable_len(written).map(|len| (base_of_variable(&written[..len]), len)) {
            Some((Some(base), len)) => (base, Span::new(typed.start + len, typed.end)),
            None if syntax != PathSyntax::Plain
                && written.starts_with('/')
                && !written.starts_with("//") =>
            {
                (Base::Repository, Span::new(typed.start + 1, typed.end))
            }
            None if !written.starts_with(['/', '~']) && !written.contains(':') => {
                (Base::Relative, typed)
            }
            _ => return Vec::new(),
        };
    match typed.of(file.text()).split_once('#') {
        Some((path, _)) => {
            let fragment = Span::new(typed.start + path.len() + 1, typed.end);
            let is_part = |c| is_name_character(c) && c != '.';
            let span = Some(whole_word(file.text(), fragment, is_part))
                .filter(|span| {
                    file.document
                        .reference_at(span.end)
                        .is_some_and(|own| own.is_link() || own.form == Form::Code)
                })
                .unwrap_or_else(|| word_in_prose(file.text(), fragment, is_part));
            anchors(file, base, &decode(path), span)
        }
        None => entries(file, base, typed, syntax),
    }
}

pub fn entries(file: &FileContext, base: Base, typed: Span, syntax: PathSyntax) -> Vec<Completion> {
    let written = typed.of(file.text());
    let (folder, name) = written.split_at(written.rfind('/').map_or(0, |at| at + 1));
    let span = Span::new(typed.start + folder.len(), typed.end);
    let whole_name = whole_name(file, span, syntax);
    let folder_span = match file.text()[whole_name.end..].starts_with('/') {
        true => Span::new(whole_name.start, whole_name.end + 1),
        // A folder goes before a file's name.
        false if has_known_extension(&file.text()[span.end..whole_name.end]) => span,
        false => whole_name,
    };
    let resolver = file.resolver();
    let mut bases: Vec<&Path> = resolver.bases(base).collect();
    if syntax != PathSyntax::Plain {
        bases.truncate(1);
    } else if base == Base::Relative
        && bases.iter().all(|base| resolver.follow(base, folder).target().is_none())
    {
        bases = vec![resolver.outermost_base()];
    }
    let mut completions: Vec<Completion> = Vec::new();
    for base in bases {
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
                (Kind::Folder, "/", folder_span)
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

/// The name that the cursor is in, of which `typed` is the start.
fn whole_name(file: &FileContext, typed: Span, syntax: PathSyntax) -> Span {
    let text = file.text();
    let reference =
        file.document.reference_at(typed.end).filter(|own| own.path.has_cursor(typed.end));
    // Only the parser knows where a name ends that has spaces or Chinese letters.
    let is_delimited = |own: &&Reference| {
        syntax == PathSyntax::Bracketed
            || own.form == Form::Code
            || (own.is_link() && !own.has_bare_space(text))
            || file.resolver().resolve(own).target().is_some()
    };
    match reference.filter(is_delimited) {
        Some(reference) => whole_word(&text[..reference.path.end], typed, |c| c != '/'),
        None => word_in_prose(text, typed, is_name_character),
    }
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || "._-%".contains(character) || is_combining_mark(character)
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
