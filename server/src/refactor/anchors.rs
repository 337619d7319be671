//! Keeps links to a document's headings right when the headings change or move.

use std::path::Path;

use super::rebase::respell;
use crate::document::reference::Reference;
use crate::text::{Edit, Span, paths};
use crate::workspace::FileContext;

/// The heading or HTML id in `file` that a reference leads to.
pub fn anchor_in(from: &FileContext, reference: &Reference, file: &Path) -> Option<Span> {
    reference.fragment?;
    let resolution = from.resolver().resolve(reference);
    let (workspace, target) = (&from.workspace, &resolution.target()?.path);
    let is_same_file =
        workspace.resolve_path(target).is_same_path_as(&workspace.resolve_path(file));
    is_same_file.then(|| from.anchor_of(reference, file))?
}

/// Sets the reference's fragment to `slug`, unless it already matches.
pub fn with_fragment(text: &str, reference: &Reference, slug: &str) -> Option<Edit> {
    let is_same = reference.decoded_fragment(text)?.to_lowercase() == slug.to_lowercase();
    reference.fragment.filter(|_| !is_same).map(|fragment| Edit::replace(fragment, slug))
}

/// Points a reference at `slug` in `file`. The reference itself will be in `source_file`.
pub fn repoint(
    from: &FileContext,
    reference: &Reference,
    source_file: &Path,
    file: &Path,
    slug: &str,
) -> Vec<Edit> {
    let text = from.text();
    let base = from.resolver().resolve(reference).target().map(|target| target.base.to_path_buf());
    let is_from_document = reference.is_link() && reference.path.start == reference.span.start;
    let path = match base.filter(|_| !is_from_document) {
        Some(base) => paths::relative(&base, file),
        None if source_file == file => String::new(),
        None => paths::relative(paths::parent(source_file), file),
    };
    [respell(text, reference, &path)]
        .into_iter()
        .chain(with_fragment(text, reference, slug))
        .collect()
}
