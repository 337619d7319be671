//! YAML as a small tree with exact spans. Broken text still gives the entries around the error.

mod diagnosis;
mod document;
mod indentation;
mod key_line;
mod reader;
mod recovery;
pub mod scalar;
mod source_map;
mod tree;

pub use diagnosis::{SyntaxError, SyntaxErrorKind};
pub use document::Yaml;
pub use indentation::misindented;
pub use key_line::split_key;
pub use reader::MAX_DEPTH;
pub use source_map::SourceMap;
pub use tree::{Entry, Node, Scalar, Style, Value};

use crate::text::Span;

pub const MAX_FRONTMATTER_BYTES: usize = 256 << 10;

/// Parses `text[span]`. `known_keys` help to tell a misplaced key inside a value from prose.
pub fn parse(text: &str, span: Span, known_keys: &[&str]) -> Yaml {
    match reader::read(span.of(text), span.start) {
        Ok(document) => {
            Yaml { root: document.root, comments: document.comments, ..Yaml::default() }
        }
        Err(error) if error.cause == reader::ErrorCause::TooDeep => {
            Yaml { too_deep: Some(error.span(text)), ..Yaml::default() }
        }
        Err(error) => recovery::recover(text, span, known_keys, &error),
    }
}

/// Like `parse`, but also enforces the rules of indentation that some parsers relax.
pub fn parse_strictly(text: &str, span: Span, known_keys: &[&str]) -> Yaml {
    let mut yaml = parse(text, span, known_keys);
    if let Some(root) = &yaml.root {
        yaml.errors.extend(misindented(text, root));
    }
    yaml
}

/// Parses without recovery. Gives the root, which an empty text lacks, or the offset of the first
/// error.
pub fn parse_exactly(source: &str) -> Result<Option<Node>, usize> {
    reader::read(source, 0).map(|document| document.root).map_err(|error| error.offset)
}
