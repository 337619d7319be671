//! A regular expression from the config. The `regex` crate searches in linear time.

use std::sync::Arc;

use regex::{Error, Regex, RegexBuilder, RegexSet, RegexSetBuilder, SetMatches};

use crate::text::Span;

const TOO_LARGE: &str = "This regular expression is too large. Repeat less, or repeat a small \
                         class such as `[^ \\n]` in place of `\\S` or `\\w`";

#[derive(Clone, Debug)]
pub struct Pattern {
    regex: Regex,
    /// A set that rules out several patterns in one pass over a text, and this pattern's index there.
    prefilter: Option<(Arc<RegexSet>, usize)>,
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Pattern {
    /// `^` and `$` match at each line. The error is a message on one line.
    pub fn new(source: &str) -> Result<Self, String> {
        match RegexBuilder::new(source).multi_line(true).build() {
            Ok(regex) => Ok(Self { regex, prefilter: None }),
            Err(Error::Syntax(drawing)) => {
                let cause =
                    drawing.lines().last().unwrap_or_default().trim_start_matches("error: ");
                Err(format!("This is not a valid regular expression: {cause}"))
            }
            Err(_) => Err(TOO_LARGE.into()),
        }
    }

    /// Gives `patterns` one prefilter. A pattern with `\A` stays out of it: it is either quick on
    /// its own, or counts words or lines, which would make the set huge.
    pub fn share_prefilter(mut patterns: Vec<&mut Self>) {
        patterns.retain(|pattern| !pattern.as_str().contains(r"\A"));
        let sources = patterns.iter().map(|pattern| without_word_boundaries(pattern.as_str()));
        let Ok(set) = RegexSetBuilder::new(sources).multi_line(true).build().map(Arc::new) else {
            return;
        };
        for (index, pattern) in patterns.into_iter().enumerate() {
            pattern.prefilter = Some((set.clone(), index));
        }
    }

    pub fn as_str(&self) -> &str {
        self.regex.as_str()
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.regex.is_match(text)
    }
}

/// Finds the matches of several patterns in one text.
pub struct Searcher<'a> {
    text: &'a str,
    /// The latest prefilter, and its result.
    latest: Option<(&'a Arc<RegexSet>, SetMatches)>,
}

impl<'a> Searcher<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, latest: None }
    }

    pub fn find_all(&mut self, pattern: &'a Pattern) -> impl Iterator<Item = Span> + use<'a> {
        let all = self.may_match(pattern).then(|| pattern.regex.find_iter(self.text));
        all.into_iter().flatten().map(|found| found.range().into())
    }

    /// Runs a prefilter once for all the consecutive patterns that share it.
    fn may_match(&mut self, pattern: &'a Pattern) -> bool {
        let Some((set, index)) = &pattern.prefilter else { return true };
        self.latest.take_if(|(latest, _)| !Arc::ptr_eq(latest, set));
        let (_, matches) = self.latest.get_or_insert_with(|| (set, set.matches(self.text)));
        matches.matched(*index)
    }
}

/// A word boundary makes a search many times slower over text that is not ASCII. Without it a pattern
/// only matches more, which is safe in a prefilter.
fn without_word_boundaries(source: &str) -> String {
    let boundaries = [r"\b{start}", r"\b{end}", r"\b{start-half}", r"\b{end-half}", r"\b", r"\B"];
    let relax = |part: &str| {
        boundaries.iter().fold(part.to_string(), |part, boundary| part.replace(boundary, "(?:)"))
    };
    // After an escaped backslash, a `b` is a letter.
    Vec::from_iter(source.split(r"\\").map(relax)).join(r"\\")
}
