//! The sections of a document that can be extracted.

use crate::document::{Document, Role};
use crate::syntax::markdown::{Heading, LinkKind};
use crate::syntax::markdown::{Markdown, Region, RegionKind};
use crate::text::lines::line_at;
use crate::text::lines::{Line, lines_in};
use crate::text::{Span, paths};
use crate::workspace::FileContext;

#[derive(Clone, Copy)]
pub struct Section<'a> {
    pub heading: &'a Heading,
    /// From the heading to the last text before the next heading of the same or a higher level.
    pub span: Span,
}

/// The sections that have text under their heading.
pub fn sections<'a>(file: &'a FileContext) -> Vec<Section<'a>> {
    if !matches!(file.role, Role::SkillFile | Role::Bundled) {
        return Vec::new();
    }
    let (text, markdown) = (file.text(), file.document.markdown());
    let all = markdown.headings.iter().zip(markdown.sections(text.len()));
    all.map(|(heading, span)| Section {
        heading,
        span: within_tags(text, markdown, span).trim_end(text),
    })
    .filter(|section| section.span.end > section.heading.span.end)
    .collect()
}

/// `section` up to the first tag on a line of its own whose partner is outside the section.
fn within_tags(text: &str, markdown: &Markdown, section: Span) -> Span {
    let regions =
        &markdown.regions[markdown.regions.partition_point(|own| own.span.start < section.start)..];
    let inside = regions.iter().take_while(|region| region.span.start < section.end);
    let mut open: Vec<(&str, usize)> = Vec::new();
    for Region { span, .. } in inside.filter(|region| region.kind == RegionKind::Html) {
        let (tag, line) = (span.of(text), line_at(text, span.start));
        let name = tag.trim_start_matches(['<', '/']).split([' ', '>']).next().unwrap_or_default();
        if !tag.starts_with("</") {
            open.push((name, line.start));
        } else if let Some(index) = open.iter().rposition(|(own, _)| *own == name) {
            open.truncate(index);
        } else if line.text.trim() == tag {
            return Span::new(section.start, line.start);
        }
    }
    let last = open.last().filter(|(name, start)| {
        line_at(text, *start).text.trim_end().ends_with('>')
            && text[section.end..].contains(&format!("</{name}>"))
    });
    Span::new(section.start, last.map_or(section.end, |(_, start)| *start))
}

/// The largest accepted sections that are not part of another, without a title that heads the whole file.
pub fn largest<'a>(
    file: &'a FileContext,
    max: usize,
    accept: impl Fn(&Section) -> bool,
) -> Vec<Section<'a>> {
    let mut sections = sections(file);
    if sections.len() > 1 && sections.iter().all(|section| sections[0].span.covers(section.span)) {
        sections.remove(0);
    }
    sections.retain(accept);
    let mut sections = outermost(sections);
    sections.sort_by_key(|section| std::cmp::Reverse(section.span.len()));
    sections.into_iter().filter(|section| !section.is_pointer(&file.document)).take(max).collect()
}

/// In the order of the text, and without those that are part of another.
pub fn outermost(mut sections: Vec<Section>) -> Vec<Section> {
    sections.sort_by_key(|section| section.span.start);
    sections.dedup_by(|inner, outer| outer.span.covers(inner.span));
    sections
}

impl Section<'_> {
    /// Whether the section only sends the reader to other files, as an extracted section does.
    pub fn is_pointer(&self, document: &Document) -> bool {
        let (text, markdown) = (&document.text, document.markdown());
        let first_link = |line: &Line| {
            let next = markdown
                .links
                .get(markdown.links.partition_point(|link| link.span.start < line.start));
            next.filter(|link| link.span.start < line.end())
        };
        let is_pointer = |line: &Line| {
            let path =
                first_link(line).and_then(|link| link.destination.of(text).split('#').next());

            line.text.starts_with("Read [")
                && (line.text.contains(" when ") || line.text.matches(". ").count() <= 1)
                && path
                    .is_some_and(|path| !path.contains("://") && paths::is_markdown(path.as_ref()))
        };
        let is_content = |line: &Line| {
            !line.is_blank()
                && !line.text.starts_with("<!-- skill-lsp")
                && markdown.heading_starting(line.start).is_none()
                && first_link(line).is_none_or(|link| link.kind != LinkKind::Definition)
        };
        let mut lines = lines_in(text, Span::new(self.heading.span.end, self.span.end))
            .filter(is_content)
            .peekable();
        lines.peek().is_some() && lines.all(|line| is_pointer(&line))
    }
}
