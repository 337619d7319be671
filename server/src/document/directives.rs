//! Reads the `skill-lsp: ignore RULE` comments of a document.

use super::Document;
use crate::syntax::markdown::RegionKind;
use crate::text::Span;

pub const MARKER: &str = "skill-lsp:";
const MAX_DIRECTIVE_LEN: usize = 1000;

pub struct Directive {
    /// `ignore` or `ignore-file`, if it is well formed.
    pub verb: Span,
    /// The words after the verb, up to a `--` that starts a reason. Empty means every rule.
    pub rules: Vec<Span>,
}

pub fn directives(document: &Document) -> Vec<Directive> {
    let text = &document.text;
    let marks = memchr::memmem::find_iter(text.as_bytes(), MARKER);
    let read = |mark: usize| {
        let opener = text[..mark].trim_end_matches([' ', '\t']);
        let is_comment = match opener {
            _ if opener.ends_with('#') => {
                !document.yaml().comments_in(Span::sized(opener.len() - 1, 1)).is_empty()
            }
            _ if opener.ends_with("<!--") => document
                .markdown()
                .region_at(mark)
                .is_none_or(|region| region.kind == RegionKind::Comment),
            _ => false,
        };
        let rest = is_comment.then(|| {
            &text[mark + MARKER.len()..text.floor_char_boundary(mark + MAX_DIRECTIVE_LEN)]
        })?;
        let rest = &rest[..rest.find(['\n', '\r', '<', '>', '#']).unwrap_or(rest.len())];
        let words =
            rest.split("--").next()?.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        let mut words = words.filter_map(|word| Span::locate(text, word));
        Some(Directive { verb: words.next()?, rules: words.collect() })
    };
    marks.filter_map(read).collect()
}
