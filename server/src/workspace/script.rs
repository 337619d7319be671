//! One script or workflow that reads frontmatter, and the keys that it uses.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::files::{Extent, FileCache};
use crate::syntax::script;
use crate::text::Span;

#[derive(Debug, PartialEq)]
pub struct Script {
    pub path: PathBuf,
    /// The first use of each key, and its line number.
    pub keys: FxHashMap<Box<str>, (Span, usize)>,
    pub mentions_metadata: bool,
}

impl Script {
    /// `None` if the file does not read frontmatter.
    pub fn read(files: &FileCache, path: PathBuf) -> Option<Self> {
        let document = files.read(&path, Extent::Whole);
        let text = Some(&document.text).filter(|text| script::reads_frontmatter(text))?;
        let mut keys = FxHashMap::default();
        for span in script::keys(text) {
            let line = document.lines().line_of(span.start) + 1;
            keys.entry(span.of(text).into()).or_insert((span, line));
        }
        Some(Self { path, keys, mentions_metadata: text.contains("metadata") })
    }
}

/// The scripts at any depth of one folder.
#[derive(Debug, Default, PartialEq)]
pub struct ScriptIndex {
    /// Those nearest to the folder first.
    pub scripts: Vec<Arc<Script>>,
}
