//! The hover on a reference: the size of its file, and the start of it or of the section.

use crate::ide::markup::{code_block, escape};
use crate::ide::{cursor, hints};
use crate::syntax::paths::is_binary_format;
use crate::text::words::{count, shorten};
use crate::text::{Span, paths};
use crate::workspace::FileContext;

const MAX_PREVIEW_LINES: usize = 16;
const MAX_LINE_CHARACTERS: usize = 200;

pub fn at(file: &FileContext, offset: usize) -> Option<(Span, String)> {
    let (span, reference) = cursor::reference_or_link_at(&file.document, offset)?;
    let (workspace, resolver) = (&file.workspace, file.resolver());
    let resolution = resolver.resolve(reference);
    let target = resolution.target()?;
    let title = format!("**{}**", escape(&paths::relative(file.fallback_root(), &target.path)));
    if target.path != file.document.path && !file.is_inside_workspace(&target.path) {
        return Some((span, format!("{title} is outside the workspace.")));
    }
    if target.is_folder {
        let listing = workspace.files.listing(&target.path)?;
        let names: Vec<&str> = listing.entries().iter().map(|entry| entry.name.as_str()).collect();
        return Some((
            span,
            format!(
                "{title} · {}\n\n{}",
                count(names.len(), "item"),
                preview("text", &names.join("\n"))
            ),
        ));
    }
    let bytes = hints::size_of(file, &target.path)?;
    let document = (!is_binary_format(paths::file_name(&target.path)))
        .then(|| workspace.document(&target.path));
    let Some(document) = document.filter(|document| document.unreadable.is_none() && bytes > 0)
    else {
        return Some((span, format!("{title} · {}", count(bytes, "byte"))));
    };
    let start = file.anchor_of(reference, &target.path).unwrap_or(document.first_line()).start;
    let language = if document.format.is_markdown() {
        "markdown"
    } else {
        paths::file_name(&target.path).rsplit('.').next()?
    };
    let size = format!(
        "{} · {} · {}",
        count(document.lines().line_count(&document.text), "line"),
        count(bytes, "byte"),
        hints::tokens(bytes)
    );
    Some((span, format!("{title} · {size}\n\n{}", preview(language, &document.text[start..]))))
}

fn preview(language: &str, text: &str) -> String {
    let mut lines = text.lines().map(|line| shorten(line, MAX_LINE_CHARACTERS));
    let mut shown: Vec<_> = lines.by_ref().take(MAX_PREVIEW_LINES).collect();
    shown.extend(lines.next().map(|_| "…".into()));
    code_block(language, &shown.join("\n"))
}
