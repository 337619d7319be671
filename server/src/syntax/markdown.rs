//! The parts of a Markdown body that rules and editor features need, from one pass.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use memchr::{memchr_iter, memmem};
use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};
use rustc_hash::FxHashMap;

use super::html;
use super::slug::unique_slugs;
use crate::text::Span;
use crate::text::lines::lines_in;

#[derive(Debug, Default)]
pub struct Markdown {
    pub headings: Vec<Heading>,
    /// Inline links, images, link definitions and HTML links, in order.
    pub links: Vec<Link>,
    /// Each use of a link or footnote definition, as in `[text][label]`, with the definition's span.
    pub definition_uses: Vec<(Span, Span)>,
    /// What is not prose, in order and without overlap.
    pub regions: Vec<Region>,
    /// The values of HTML `id` and `name` attributes, and the ids in `## Title {#id}`.
    pub(super) html_ids: Vec<(String, Span)>,
    /// The body has link or footnote definitions, which affect the whole text.
    pub(super) has_definitions: bool,
    pub(super) anchors: OnceLock<AnchorIndex>,
}

#[derive(Clone, Debug)]
pub struct Heading {
    pub level: usize,
    /// The whole heading, with its marks and without the last line end.
    pub span: Span,
    pub title_span: Span,
    /// The title without markup. Shared, since each keystroke copies every heading.
    pub title: Arc<str>,
    /// The heading is not inside a list or a quote, so it starts a section.
    pub is_top_level: bool,
}

#[derive(Clone, Debug)]
pub struct Link {
    pub kind: LinkKind,
    pub span: Span,
    /// The destination as written, without angle brackets.
    pub destination: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkKind {
    Inline,
    Image,
    Definition,
    Html,
}

#[derive(Clone, Copy, Debug)]
pub struct Region {
    pub kind: RegionKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegionKind {
    /// The span is the code, without its backticks.
    InlineCode,
    /// A code block in a shell language, or in none.
    ShellBlock,
    OtherBlock,
    Html,
    Comment,
    /// The destination of a link.
    Destination,
}

#[derive(Debug)]
pub(super) struct AnchorIndex {
    slugs: Vec<String>,
    by_name: FxHashMap<String, Span>,
}

/// Reads the body, which starts at offset `start`. Spans count from the start of `text`.
pub fn parse(text: &str, start: usize) -> Markdown {
    let mut body = without_lone_cr(&text[start..]);
    let tags = html::mask_block_tags(&mut body);
    let parser = Parser::new_ext(&body, Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES);
    let mut builder = MarkdownBuilder {
        text,
        body: &body,
        start,
        markdown: Markdown::default(),
        heading: None,
        title: String::new(),
        footnotes: FxHashMap::default(),
        footnote_uses: Vec::new(),
        depth: 0,
        image_end: 0,
    };
    let mut events = parser.into_offset_iter();
    while let Some((event, range)) = events.next() {
        let span = Span::from(range).shifted(start);
        if let Event::Start(Tag::Link { id, .. } | Tag::Image { id, .. }) = &event
            && let Some(definition) =
                events.reference_definitions().get(id).filter(|_| !id.is_empty())
        {
            let definition = Span::from(definition.span.clone()).shifted(start);
            builder.markdown.definition_uses.push((span, definition));
        }
        builder.accept(event, span);
    }
    for (_, definition) in events.reference_definitions().iter() {
        let span = Span::from(definition.span.clone()).shifted(start);
        builder.markdown.has_definitions = true;
        let after_label = span.of(text).find("]:").map_or(span.end, |at| span.start + at + 2);
        builder.link(
            LinkKind::Definition,
            span,
            scan_destination(text, Span::new(after_label, span.end)),
        );
    }
    builder.markdown.regions.sort_by_key(|region| region.span);
    builder.add_unparsed(tags);
    let mut markdown = builder.markdown;
    let footnotes = builder
        .footnote_uses
        .iter()
        .filter_map(|(span, label)| Some((*span, *builder.footnotes.get(label)?)));
    markdown.definition_uses.extend(footnotes);
    markdown.definition_uses.sort_unstable();
    markdown.links.sort_by_key(|link| link.destination);
    markdown.regions.sort_by_key(|region| region.span);
    markdown.html_ids.sort_by_key(|(_, span)| *span);
    markdown
}

/// False only if `parse` would find no link other than to a web or mail address. Much faster than
/// parsing, so `check` asks this first.
pub fn may_have_local_link(text: &str) -> bool {
    let bytes = text.as_bytes();
    let is_link_end = |at: usize| match bytes.get(at + 1) {
        Some(b'(') => may_be_local_destination(&text[at + 2..]),
        Some(b':') => is_definition_label(&text[..at]) && may_be_local_destination(&text[at + 2..]),
        _ => false,
    };
    let is_attribute = |name: &str| {
        memmem::find_iter(bytes, name).any(|at| may_be_local_destination(&text[at + name.len()..]))
    };
    memchr_iter(b']', bytes).any(is_link_end) || ["href=", "src="].into_iter().any(is_attribute)
}

fn may_be_local_destination(destination: &str) -> bool {
    let destination = destination.trim_start_matches(['"', '\'', ' ']);
    !["https://", "http://", "mailto:"].iter().any(|scheme| destination.starts_with(scheme))
}

/// Whether the last `[` starts a line, as that of a link definition does.
fn is_definition_label(before: &str) -> bool {
    let Some(at) = before.rfind(['[', ']']) else { return false };
    let is_marker = |c: char| " \t>-*+.)".contains(c) || c.is_ascii_digit();
    let lead = before[..at].trim_end_matches(is_marker);
    lead.is_empty() || lead.ends_with(['\n', '\r', '\\', '\u{feff}'])
}

/// A destination with its entities and backslash escapes undone, as the parser does it.
pub fn unescape(destination: &str) -> String {
    let link = format!("[](<{destination}>)");
    let first = Parser::new(&link).find_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. }) => Some(dest_url.into_string()),
        _ => None,
    });
    first.unwrap_or_else(|| destination.into())
}

impl Markdown {
    /// The anchor of each heading.
    pub fn slugs(&self) -> &[String] {
        &self.anchors().slugs
    }

    /// The heading or HTML id that `#name` leads to. Browsers ignore case here.
    pub fn anchor(&self, name: &str) -> Option<Span> {
        let by_name = &self.anchors().by_name;
        by_name.get(name).or_else(|| by_name.get(&name.to_lowercase())).copied()
    }

    /// The index of the heading that starts at `offset`.
    pub fn heading_starting(&self, offset: usize) -> Option<usize> {
        self.headings.binary_search_by_key(&offset, |heading| heading.span.start).ok()
    }

    pub fn anchor_names(&self) -> impl Iterator<Item = &str> {
        self.slugs().iter().chain(self.html_ids.iter().map(|(id, _)| id)).map(String::as_str)
    }

    /// Compares titles and not slugs, which a keystroke should not have to compute.
    pub fn has_same_anchors(&self, other: &Self) -> bool {
        fn sources(markdown: &Markdown) -> impl Iterator<Item = &str> {
            let titles = markdown.headings.iter().map(|heading| &*heading.title);
            titles.chain(markdown.html_ids.iter().map(|(id, _)| id.as_str()))
        }
        self.headings.len() == other.headings.len() && sources(self).eq(sources(other))
    }

    pub fn region_at(&self, offset: usize) -> Option<Region> {
        let after = self.regions.partition_point(|region| region.span.start <= offset);
        self.regions[..after].last().copied().filter(|region| region.span.contains(offset))
    }

    /// For each heading, its section with its subsections, in a text of `len` bytes.
    pub fn sections(&self, len: usize) -> Vec<Span> {
        // Where the next heading of each level or a higher one starts.
        let mut ends = [len; 7];
        let mut sections: Vec<Span> = self
            .headings
            .iter()
            .rev()
            .map(|heading| {
                if !heading.is_top_level {
                    return heading.span;
                }
                let section = Span::new(heading.span.start, ends[heading.level]);
                ends[heading.level..].fill(heading.span.start);
                section
            })
            .collect();
        sections.reverse();
        sections
    }

    fn anchors(&self) -> &AnchorIndex {
        self.anchors.get_or_init(|| {
            let slugs = unique_slugs(self.headings.iter().map(|heading| &*heading.title));
            let headings =
                slugs.iter().cloned().zip(self.headings.iter().map(|heading| heading.span));
            let by_name = self.html_ids.iter().cloned().chain(headings).collect();
            AnchorIndex { slugs, by_name }
        })
    }
}

struct MarkdownBuilder<'a> {
    text: &'a str,
    body: &'a str,
    start: usize,
    markdown: Markdown,
    /// The heading that is being read, and its title so far.
    heading: Option<Heading>,
    title: String,
    footnotes: FxHashMap<String, Span>,
    footnote_uses: Vec<(Span, String)>,
    /// The number of lists and quotes around the current event.
    depth: usize,
    /// Where the last image ends.
    image_end: usize,
}

impl MarkdownBuilder<'_> {
    fn accept(&mut self, event: Event, span: Span) {
        if let Some(heading) = &mut self.heading
            && !matches!(event, Event::End(TagEnd::Heading(_)))
        {
            let start =
                if heading.title_span.is_empty() { span.start } else { heading.title_span.start };
            heading.title_span = Span::new(start, span.end.max(start));
            match &event {
                Event::Text(part) | Event::Code(part) => self.title.push_str(part),
                Event::SoftBreak | Event::HardBreak => self.title.push('\n'),
                _ => {}
            }
        }
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                let span = span.trim_end(self.text);
                self.heading = Some(Heading {
                    level: level as usize,
                    span,
                    title_span: Span::at(span.end),
                    title: Arc::default(),
                    is_top_level: self.depth == 0,
                });
            }
            Event::End(TagEnd::Heading(_)) => {
                let id =
                    self.heading.as_ref().and_then(|heading| explicit_id(self.text, heading.span));
                self.markdown.html_ids.extend(id.map(|id| (id.of(self.text).to_string(), id)));
                let title = self.title.as_str().into();
                self.markdown
                    .headings
                    .extend(self.heading.take().map(|heading| Heading { title, ..heading }));
                self.title.clear();
            }
            Event::Start(Tag::List(_) | Tag::BlockQuote(_)) => self.depth += 1,
            Event::End(TagEnd::List(_) | TagEnd::BlockQuote(_)) => self.depth -= 1,
            // An image's text is shown as plain text, so a link in it leads nowhere.
            Event::Start(Tag::Link { .. } | Tag::Image { .. }) if span.start < self.image_end => {}
            Event::Start(Tag::Link { link_type: LinkType::Inline, dest_url, .. }) => {
                self.link(LinkKind::Inline, span, self.destination(span, &dest_url));
            }
            Event::Start(Tag::Image { link_type, dest_url, .. }) => {
                self.image_end = span.end;
                if link_type == LinkType::Inline {
                    self.link(LinkKind::Image, span, self.destination(span, &dest_url));
                }
            }
            Event::Start(Tag::FootnoteDefinition(label)) => {
                self.markdown.has_definitions = true;
                self.footnotes.entry(label.to_lowercase()).or_insert(span.trim_end(self.text));
            }
            Event::FootnoteReference(label) => {
                self.footnote_uses.push((span, label.to_lowercase()))
            }
            Event::Start(Tag::CodeBlock(kind)) => self.region(block_kind(&kind), span),
            Event::Code(_) => {
                let ticks = span.of(self.text).bytes().take_while(|&byte| byte == b'`').count();
                let code =
                    Span::new(span.start + ticks, (span.end - ticks).max(span.start + ticks));
                self.region(RegionKind::InlineCode, code);
            }
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => self.html(span),
            _ => {}
        }
    }

    fn region(&mut self, kind: RegionKind, span: Span) {
        self.markdown.regions.push(Region { kind, span });
    }

    fn link(&mut self, kind: LinkKind, span: Span, destination: Span) {
        self.markdown.links.push(Link { kind, span, destination });
        self.region(RegionKind::Destination, destination);
    }

    /// The parser gives no span for a destination, but borrows it unless it has escapes.
    fn destination(&self, link: Span, url: &str) -> Span {
        let borrowed = Span::locate(self.body, url).map(|span| span.shifted(self.start));
        borrowed.filter(|span| link.covers(*span)).unwrap_or_else(|| {
            let after_label =
                link.of(self.text).rfind("](").map_or(link.end, |at| link.start + at + 2);
            scan_destination(self.text, Span::new(after_label, (link.end - 1).max(after_label)))
        })
    }

    /// Adds what the parser takes for prose: the masked tags, and links with a bare space.
    fn add_unparsed(&mut self, mut tags: Vec<Span>) {
        let is_prose = |offset| self.markdown.region_at(offset).is_none();
        tags.retain(|tag| is_prose(self.start + tag.start));
        let label_ends = memmem::find_iter(self.body.as_bytes(), "](").map(|at| self.start + at);
        let spaced: Vec<_> = label_ends
            .filter(|&at| is_prose(at) && is_prose(at + 2))
            .filter_map(|at| link_with_space(self.text, at))
            .filter(|(_, destination)| {
                let regions = &self.markdown.regions;
                let next = regions
                    .get(regions.partition_point(|region| region.span.start < destination.start));
                next.is_none_or(|region| region.span.start > destination.end)
            })
            .collect();
        for tag in tags {
            self.html(tag.shifted(self.start));
        }
        for (span, destination) in spaced {
            self.link(LinkKind::Inline, span, destination);
        }
    }

    fn html(&mut self, html: Span) {
        for (span, is_comment) in html::split_comments(self.text, html) {
            self.region(if is_comment { RegionKind::Comment } else { RegionKind::Html }, span);
            for (name, value) in html::attributes(self.text, span).filter(|_| !is_comment) {
                if name.eq_ignore_ascii_case("id") || name.eq_ignore_ascii_case("name") {
                    self.markdown.html_ids.push((value.of(self.text).to_string(), value));
                } else if name == "href" || name == "src" {
                    self.markdown.links.push(Link {
                        kind: LinkKind::Html,
                        span: value,
                        destination: value,
                    });
                }
            }
        }
    }
}

/// The span and the destination of `[label](a b.md)`, whose label ends at `label_end`. CommonMark
/// takes it for text, but an agent follows it.
fn link_with_space(text: &str, label_end: usize) -> Option<(Span, Span)> {
    const MAX_PART_LEN: usize = 300;
    let before = &text[text.ceil_char_boundary(label_end.saturating_sub(MAX_PART_LEN))..label_end];
    let label = &before[before.rfind(['[', ']', '\n', '\r'])?..];
    let rest = &text[label_end + 2..text.floor_char_boundary(label_end + MAX_PART_LEN)];
    let mut depth = 0;
    let len = rest.find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth < 0 || "[<\n\r".contains(c)
    })?;
    let destination = rest[..len].split(" \"").next()?;
    let path = destination.split('#').next()?;
    let is_file = |word: &str| {
        word.rsplit_once('.').is_some_and(|(_, end)| {
            (2..=5).contains(&end.len())
                && end.starts_with(|c: char| c.is_ascii_alphabetic())
                && end.chars().all(|c| c.is_ascii_alphanumeric())
        })
    };
    let (folder, name) = path.rsplit_once(' ')?;
    let start = label_end - label.len();
    // As in `f[0](a, b.cd)` and `\[`.
    let is_code = text[..start].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '\\');
    let is_path = is_file(name) && !folder.split(' ').any(is_file) && !folder.starts_with(' ');
    (label.starts_with('[') && rest[len..].starts_with(')') && is_path && !is_code).then(|| {
        (Span::new(start, label_end + 3 + len), Span::sized(label_end + 2, destination.len()))
    })
}

/// The id in `## Title {#id}` or `{: #id .class}`, which most site generators take for the anchor.
fn explicit_id(text: &str, heading: Span) -> Option<Span> {
    let title = heading.of(text).lines().next()?.trim_end_matches([' ', '#', '\r']);
    let (_, attributes) = title.strip_suffix('}')?.rsplit_once('{')?;
    let mut words = attributes.trim_start_matches(':').split(' ');
    Span::locate(text, words.find_map(|word| word.strip_prefix('#'))?.trim_end_matches('\\'))
}

fn block_kind(kind: &CodeBlockKind) -> RegionKind {
    const SHELLS: [&str; 12] = [
        "",
        "!",
        "sh",
        "bash",
        "zsh",
        "shell",
        "console",
        "fish",
        "powershell",
        "pwsh",
        "cmd",
        "terminal",
    ];
    match kind {
        CodeBlockKind::Fenced(info) if !SHELLS.contains(&info.split(' ').next().unwrap_or("")) => {
            RegionKind::OtherBlock
        }
        _ => RegionKind::ShellBlock,
    }
}

fn scan_destination(text: &str, span: Span) -> Span {
    let span = span.trim(text);
    let source = span.of(text);
    match source.strip_prefix('<') {
        Some(inner) => Span::sized(span.start + 1, inner.find('>').unwrap_or(inner.len())),
        None => {
            Span::sized(span.start, source.find([' ', '\t', '\n', '\r']).unwrap_or(source.len()))
        }
    }
}

/// The parser mishandles a lone CR. LF in its place keeps every offset.
fn without_lone_cr(body: &str) -> Cow<'_, str> {
    let bytes = body.as_bytes();
    if memchr_iter(b'\r', bytes).all(|at| bytes.get(at + 1) == Some(&b'\n')) {
        return body.into();
    }
    let lines = lines_in(body, Span::whole(body));
    let pieces = lines.flat_map(|line| match &body[line.end()..line.next] {
        "\r" => [line.text, "\n"],
        ending => [line.text, ending],
    });
    pieces.collect::<String>().into()
}
