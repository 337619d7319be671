//! An entry of `required-sections`.

/// `Steps` is a heading of any level, and `## Steps` one of level 2.
#[derive(Clone, Debug, PartialEq)]
pub struct RequiredSection {
    pub level: Option<usize>,
    pub title: String,
}

impl RequiredSection {
    /// `None` if `text` has no title, or more than one line.
    pub fn parse(text: &str) -> Option<Self> {
        let title = text.trim_start_matches('#');
        let level = Some(text.len() - title.len()).filter(|level| *level > 0);
        let is_valid =
            !title.trim().is_empty() && !title.contains(char::is_control) && level <= Some(6);
        is_valid.then(|| Self { level, title: title.trim().into() })
    }

    /// The line that starts a new such section.
    pub fn heading(&self) -> String {
        format!("{} {}", "#".repeat(self.level.unwrap_or(2)), self.title)
    }

    pub fn as_written(&self) -> String {
        if self.level.is_some() { self.heading() } else { self.title.clone() }
    }
}
