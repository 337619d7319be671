//! Glob patterns over relative paths with `/` as the separator.

use std::collections::BTreeSet;
use std::sync::Arc;

use globset::{Glob, GlobBuilder, GlobSet};
use rustc_hash::FxHashMap;

/// Patterns in the manner of `.gitignore`: a pattern that matches a folder matches everything in
/// that folder, and a pattern without a slash matches at any depth. Cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Globs {
    patterns: Arc<[String]>,
    /// `None` if there are no patterns.
    set: Option<Arc<GlobSet>>,
    /// Whether a pattern that starts with `!` is an exception to those before it.
    has_exceptions: bool,
}

impl PartialEq for Globs {
    fn eq(&self, other: &Self) -> bool {
        self.patterns == other.patterns
    }
}

impl Globs {
    /// Invalid patterns are left out; `glob` returns their errors.
    pub fn new(patterns: &[String]) -> Self {
        Self::compile(patterns, |pattern| {
            let has_folder = pattern.trim_end_matches('/').contains(['/', '\\']);
            if has_folder { glob(pattern) } else { glob(&format!("**/{pattern}")) }
        })
    }

    /// Patterns that match only from the start of a path.
    pub fn anchored(patterns: &[String]) -> Self {
        Self::compile(patterns, glob)
    }

    /// Like `anchored`, and `!` starts an exception. The last pattern that matches decides. All patterns must be valid.
    pub fn with_exceptions(patterns: &[String]) -> Self {
        let globs =
            Self::compile(patterns, |pattern| glob(pattern.strip_prefix('!').unwrap_or(pattern)));
        Self { has_exceptions: patterns.iter().any(|pattern| pattern.starts_with('!')), ..globs }
    }

    fn compile(patterns: &[String], parse: fn(&str) -> Result<Glob, globset::Error>) -> Self {
        let set = GlobSet::new(patterns.iter().filter_map(|pattern| parse(pattern).ok())).ok();
        Self {
            patterns: patterns.into(),
            set: set.filter(|set| !set.is_empty()).map(Arc::new),
            has_exceptions: false,
        }
    }

    pub fn patterns(&self) -> &[String] {
        &self.patterns
    }

    pub fn is_empty(&self) -> bool {
        self.set.is_none()
    }

    pub fn matches(&self, path: &str) -> bool {
        let Some(set) = &self.set else { return false };
        let mut parts = path.match_indices('/').map(|(at, _)| &path[..at]).chain([path]);
        if !self.has_exceptions {
            return parts.any(|part| set.is_match(part));
        }
        parts
            .flat_map(|part| set.matches(part))
            .max()
            .is_some_and(|last| !self.patterns[last].starts_with('!'))
    }
}

/// Many lists of patterns. A lookup tries only the lists that share a segment with the path, so
/// a config with an override for each skill does not take quadratic time.
#[derive(Debug, Default)]
pub(super) struct GlobIndex {
    lists: Vec<Globs>,
    /// Each pattern's list, under the pattern's rarest literal segment, or under "" if it has none.
    by_segment: FxHashMap<String, Vec<usize>>,
}

impl GlobIndex {
    pub fn new<'a>(lists: impl Iterator<Item = &'a [String]>) -> Self {
        let mut index = Self { lists: lists.map(Globs::new).collect(), ..Self::default() };
        for (list, globs) in index.lists.iter().enumerate() {
            for pattern in globs.patterns() {
                let uses = |segment: &&str| index.by_segment.get(*segment).map_or(0, Vec::len);
                let segment = literal_segments(pattern).min_by_key(uses).unwrap_or_default();
                index.by_segment.entry(segment.into()).or_default().push(list);
            }
        }
        index
    }

    /// The positions of the lists that match `path`, in ascending order.
    pub fn matching(&self, path: &str) -> BTreeSet<usize> {
        let candidates = path.split('/').chain([""]).filter_map(|key| self.by_segment.get(key));
        candidates.flatten().copied().filter(|&list| self.lists[list].matches(path)).collect()
    }
}

/// Segments that every path that matches `pattern` has.
fn literal_segments(pattern: &str) -> impl Iterator<Item = &str> {
    // An alternation or a class may contain a slash.
    let segments = pattern.split(['/', '\\']).take_while(|part| !part.contains(['{', '[']));
    segments.filter(|part| !matches!(*part, "" | ".") && !part.contains(['*', '?']))
}

pub fn glob(pattern: &str) -> Result<Glob, globset::Error> {
    let pattern = pattern.replace('\\', "/");
    GlobBuilder::new(pattern.trim_start_matches("./").trim_matches('/'))
        .literal_separator(true)
        .build()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_index_finds_the_same_lists_as_trying_each() {
        let patterns = [
            "skills/a/**",
            "skills/b",
            "./skills/a/",
            "/skills",
            "skills\\b\\*.md",
            "a",
            "*.md",
            "**/b/**",
            "skills/{a/x,b}/*",
            "skills/[ab]/SKILL.md",
            "s?ills/*",
            "**",
            "[",
        ];
        let lists = patterns.map(|pattern| vec![pattern.to_string()]);
        let index = GlobIndex::new(lists.iter().map(Vec::as_slice));
        for path in ["skills/a/SKILL.md", "skills/b/SKILL.md", "skills/a/x/y.py", "x/a", "c.txt"] {
            let expected = (0..lists.len()).filter(|&at| Globs::new(&lists[at]).matches(path));
            assert_eq!(index.matching(path), expected.collect(), "{path}");
        }
    }
}
