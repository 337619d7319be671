use globset::{Glob, GlobBuilder, GlobSet};

/// Patterns over relative paths, in the manner of `.gitignore`: one that matches a folder matches
/// all in it, and one without a slash matches at any depth.
#[derive(Clone, Debug, Default)]
pub struct Globs {
    patterns: Vec<String>,
    set: GlobSet,
}

impl PartialEq for Globs {
    fn eq(&self, other: &Self) -> bool {
        self.patterns == other.patterns
    }
}

impl Globs {
    /// Patterns that do not compile are left out; `glob` says why.
    pub fn new(patterns: &[String]) -> Self {
        let anywhere = |pattern: &String| {
            let has_folder = pattern.trim_end_matches('/').contains(['/', '\\']);
            if has_folder { glob(pattern).ok() } else { glob(&format!("**/{pattern}")).ok() }
        };
        let set = GlobSet::new(patterns.iter().filter_map(anywhere)).unwrap_or_default();
        Self { patterns: patterns.to_vec(), set }
    }

    /// Patterns that match only from the start.
    pub fn anchored(patterns: &[String]) -> Self {
        let set = GlobSet::new(patterns.iter().filter_map(|pattern| glob(pattern).ok()));
        Self { patterns: patterns.to_vec(), set: set.unwrap_or_default() }
    }

    pub fn patterns(&self) -> &[String] {
        &self.patterns
    }

    pub fn is_empty(&self) -> bool {
        self.set.is_empty()
    }

    pub fn matches(&self, path: &str) -> bool {
        let folders = path.match_indices('/').map(|(at, _)| &path[..at]);
        !self.is_empty() && folders.chain([path]).any(|part| self.set.is_match(part))
    }
}

pub fn glob(pattern: &str) -> Result<Glob, globset::Error> {
    let pattern = pattern.replace('\\', "/");
    GlobBuilder::new(pattern.trim_start_matches("./").trim_matches('/'))
        .literal_separator(true)
        .build()
}
