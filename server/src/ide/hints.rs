//! Inlay hints that show what a skill costs.

use std::path::Path;

use rustc_hash::FxHashSet;

use crate::document::{Document, Role};
use crate::spec::limits::{self, estimate_tokens};
use crate::syntax::paths::is_binary_format;
use crate::text::Span;
use crate::text::words::count;
use crate::workspace::FileContext;

pub struct Hint {
    pub offset: usize,
    pub label: String,
}

pub fn within(file: &FileContext, range: Span) -> Vec<Hint> {
    let mut hints = if file.role == Role::SkillFile { of_frontmatter(file) } else { Vec::new() };
    if matches!(file.role, Role::SkillFile | Role::Bundled) {
        hints.extend(of_references(file, range));
    }
    hints.retain(|hint| range.has_cursor(hint.offset));
    hints.sort_by_key(|hint| hint.offset);
    hints
}

fn of_frontmatter(file: &FileContext) -> Vec<Hint> {
    let document = &file.document;
    let Some(frame) = document.frontmatter() else { return Vec::new() };
    let mut hints = vec![Hint {
        offset: frame.open.end,
        label: format!("{} in every conversation", tokens(listed_bytes(document))),
    }];
    hints.extend(frame.close.map(|close| Hint {
        offset: close.end,
        label: format!("{} when the skill is used", tokens(document.body().len())),
    }));
    if let Some((node, text)) =
        document.yaml().get("description").and_then(|node| Some((node, node.string()?)))
    {
        hints.push(Hint {
            offset: node.span.end,
            label: format!("{}/{} characters", text.chars().count(), limits::DESCRIPTION),
        });
    }
    hints
}

/// The size of the name and the description, which an agent loads in every conversation.
pub(crate) fn listed_bytes(document: &Document) -> usize {
    let values = ["name", "description"].into_iter().filter_map(|key| document.yaml().get(key));
    values.map(|value| value.text().map_or(value.span.len(), str::len)).sum()
}

/// Each file gets its hint once, at its first mention.
fn of_references(file: &FileContext, range: Span) -> Vec<Hint> {
    let (text, resolver) = (file.text(), file.resolver());
    let mut seen = FxHashSet::from_iter([file.document.path.clone()]);
    let references =
        file.document.references().iter().take_while(|reference| reference.span.start <= range.end);
    let hint = references
        .filter(|reference| !is_binary_format(reference.path.of(text)))
        .filter_map(|reference| {
            let resolution = resolver.resolve_nearby(reference);
            let target = resolution
                .target()
                .filter(|target| !target.is_folder && seen.insert(target.path.clone()))?;
            let closer = usize::from(text[reference.span.end..].starts_with([')', '`']));
            Some(Hint {
                offset: reference.span.end + closer,
                label: tokens(size_of(file, &target.path)?),
            })
        });
    hint.collect()
}

/// A file's size in bytes, from its open buffer if any. `None` outside the workspace.
pub(super) fn size_of(file: &FileContext, path: &Path) -> Option<usize> {
    let open = file.workspace.buffers.get(path).map(|buffer| buffer.document.text.len());
    open.or_else(|| {
        file.is_inside_workspace(path)
            .then(|| file.workspace.files.size(path))?
            .map(|size| size as usize)
    })
}

pub(super) fn tokens(bytes: usize) -> String {
    format!("~{}", count(estimate_tokens(bytes), "token"))
}
