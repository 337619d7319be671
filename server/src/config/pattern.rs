//! A regular expression from the config. The `regex` crate searches in linear time.

use regex::{Error, Regex, RegexBuilder};

use crate::text::Span;

#[derive(Clone, Debug)]
pub struct Pattern(Regex);

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Pattern {
    /// `^` and `$` match at each line. The error is a message on one line.
    pub fn new(source: &str) -> Result<Self, String> {
        RegexBuilder::new(source).multi_line(true).build().map(Self).map_err(|error| match error {
        Error::Syntax(drawing) => {
            let cause = drawing.lines().last().unwrap_or_default().trim_start_matches("error: ");
            format!("This is not a valid regular expression: {cause}")
        }
        _ => r"This regular expression is too large. Repeat less, or repeat a small class such as `[^ \n]` in place of `\S` or `\w`".into(),
    })
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.0.is_match(text)
    }

    pub fn find_all<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Span> + 'a {
        self.0.find_iter(text).map(|found| found.range().into())
    }
}
