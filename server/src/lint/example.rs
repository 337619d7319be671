//! A rule's examples. The manual shows the relevant part, and tests check it inside a whole skill.

pub const SKILL_PATH: &str = "skills/tides/SKILL.md";

pub struct Example {
    pub bad: Sample,
    pub good: Sample,
    /// The paths and texts of other files that both samples need.
    pub other_files: &'static [(&'static str, &'static str)],
}

pub enum Sample {
    /// Lines of the frontmatter. A name and a description are added unless they are among them.
    Fields(&'static str),
    Body(&'static str),
    /// A path and the whole text of that file.
    File(&'static str, &'static str),
}

impl Example {
    pub const fn new(bad: Sample, good: Sample) -> Option<Self> {
        Some(Self { bad, good, other_files: &[] })
    }

    pub const fn fields(bad: &'static str, good: &'static str) -> Option<Self> {
        Self::new(Sample::Fields(bad), Sample::Fields(good))
    }

    pub const fn file(path: &'static str, bad: &'static str, good: &'static str) -> Option<Self> {
        Self::new(Sample::File(path, bad), Sample::File(path, good))
    }

    pub const fn skill(bad: &'static str, good: &'static str) -> Option<Self> {
        Self::file(SKILL_PATH, bad, good)
    }

    pub const fn body(
        bad: &'static str,
        good: &'static str,
        other_files: &'static [(&'static str, &'static str)],
    ) -> Option<Self> {
        Some(Self { bad: Sample::Body(bad), good: Sample::Body(good), other_files })
    }
}
