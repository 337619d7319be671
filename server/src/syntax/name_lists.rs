//! Finds lists, and columns of tables, whose items start with a name in bold or in backticks.

use super::markdown::{Markdown, RegionKind};
use super::mentions::{Mention, MentionKind, is_name_character};
use crate::text::Span;
use crate::text::lines::line_before;
use crate::text::lines::{Line, lines_in};

#[derive(Default)]
pub struct NameList {
    pub span: Span,
    pub item_count: usize,
    pub names: Vec<Mention>,
    /// The heading or the label above the list, or the header of the column, has the word "skill".
    pub has_skill_title: bool,
}

/// The lists in `span`, which starts at a heading or at the body.
pub fn scan(text: &str, span: Span, markdown: &Markdown) -> Vec<NameList> {
    scan_with(leading_name, text, span, markdown)
}

/// Like `scan`, and a name needs no markup. That is for a file that is known to list skills.
pub fn scan_with_plain_names(text: &str, span: Span, markdown: &Markdown) -> Vec<NameList> {
    scan_with(
        |text, item| leading_name(text, item).or_else(|| plain_name(text, item)),
        text,
        span,
        markdown,
    )
}

/// Finds the name in an item, given the whole text and the item.
type NameReader = fn(&str, &str) -> Option<Mention>;

fn scan_with(read_name: NameReader, text: &str, span: Span, markdown: &Markdown) -> Vec<NameList> {
    let mut scanner = Scanner {
        read_name,
        text,
        markdown,
        done: Vec::new(),
        lists: Vec::new(),
        columns: Vec::new(),
    };
    lines_in(text, span).for_each(|line| scanner.read(line));
    let Scanner { mut done, lists, columns, .. } = scanner;
    done.extend(lists.into_iter().map(|(_, list)| list).chain(columns));
    done.retain(|list| !list.names.is_empty());
    done
}

/// The text from the last heading before `offset` up to the next heading.
pub fn section_at(text: &str, body_start: usize, markdown: &Markdown, offset: usize) -> Span {
    let (before, after) = markdown
        .headings
        .split_at(markdown.headings.partition_point(|heading| heading.span.start <= offset));
    Span::new(
        before.last().map_or(body_start, |heading| heading.span.start),
        after.first().map_or(text.len(), |heading| heading.span.start),
    )
}

/// A document's title may end in "Skill", and says nothing about a list.
pub fn is_skill_title(title: &str, level: usize) -> bool {
    // Each keystroke asks this of every heading.
    if title.is_ascii()
        && !title.as_bytes().windows(4).any(|part| part.eq_ignore_ascii_case(b"kill"))
    {
        return false;
    }
    let mut words = title.split(|c: char| !c.is_alphanumeric());
    words.any(|word| {
        word.eq_ignore_ascii_case("skills") || (level > 1 && word.eq_ignore_ascii_case("skill"))
    }) || ["技能", "スキル"].iter().any(|word| title.contains(word))
}

/// Whether the line so far is the start of an item or a cell, up to where its name starts.
pub fn ends_in_lead(line: &str) -> bool {
    let item = item_text(line.trim_start()).or_else(|| Some(line.rsplit_once('|')?.1.trim_start()));
    item.and_then(after_marks) == Some("")
}

struct Scanner<'a> {
    read_name: NameReader,
    text: &'a str,
    markdown: &'a Markdown,
    done: Vec<NameList>,
    /// The open lists with their indentation, the outermost first.
    lists: Vec<(usize, NameList)>,
    columns: Vec<NameList>,
}

impl Scanner<'_> {
    fn read(&mut self, line: Line) {
        let content = line.content();
        let is_text = || {
            self.markdown
                .region_at(line.content_start())
                .is_none_or(|region| region.kind == RegionKind::Html)
        };
        let item = item_text(content).filter(|_| is_text());
        if content.starts_with('|') && is_text() {
            return self.read_row(line);
        }
        self.done.append(&mut self.columns);
        let is_ended = |(indent, _): &mut (usize, NameList)| {
            *indent > line.indent() || (*indent == line.indent() && item.is_none())
        };
        while let Some((_, list)) = self.lists.pop_if(|open| !line.is_blank() && is_ended(open)) {
            self.done.push(list);
        }
        let Some(item) = item else { return };
        if self.lists.last().is_none_or(|(indent, _)| *indent < line.indent()) {
            let is_titled = self.is_under_skill_heading(line) || self.follows_skill_label(line);
            self.lists.push((line.indent(), self.new_list(line, is_titled)));
        }
        if let Some((_, list)) = self.lists.last_mut() {
            list.add(line, (self.read_name)(self.text, item));
        }
    }

    fn read_row(&mut self, line: Line) {
        let cells = line.content()[1..].split_terminator('|').map(str::trim);
        if self.columns.is_empty() {
            let is_titled = |(index, header)| {
                is_skill_title(header, 2) || (index == 0 && self.is_under_skill_heading(line))
            };
            self.columns =
                cells.enumerate().map(|cell| self.new_list(line, is_titled(cell))).collect();
        } else if line.text.contains(char::is_alphanumeric) {
            for (column, cell) in self.columns.iter_mut().zip(cells) {
                column.add(line, (self.read_name)(self.text, cell));
            }
        }
    }

    fn new_list(&self, line: Line, has_skill_title: bool) -> NameList {
        NameList { span: line.span(), has_skill_title, ..NameList::default() }
    }

    /// As after `**Related skills:**`.
    fn follows_skill_label(&self, line: Line) -> bool {
        let mut above = std::iter::successors(line_before(self.text, line.start), |line| {
            line_before(self.text, line.start)
        });
        let label = above.find(|line| !line.is_blank()).map_or("", |line| line.text);
        label.trim_end_matches([' ', ':', '*']).to_lowercase().ends_with("skills")
    }

    fn is_under_skill_heading(&self, line: Line) -> bool {
        let headings = &self.markdown.headings;
        let above =
            headings[..headings.partition_point(|heading| heading.span.start < line.start)].last();
        above.is_some_and(|heading| is_skill_title(&heading.title, heading.level))
    }
}

impl NameList {
    fn add(&mut self, line: Line, name: Option<Mention>) {
        self.span.end = line.end();
        self.item_count += 1;
        self.names.extend(name);
    }
}

fn item_text(content: &str) -> Option<&str> {
    let number = content.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = match number.len() < content.len() {
        true => number.strip_prefix(['.', ')']),
        false => content.strip_prefix(['-', '*', '+']),
    };
    Some(rest?.strip_prefix(' ')?.trim_start())
}

/// What follows the opening `**` or backtick, and any sign before the name.
fn after_marks(item: &str) -> Option<&str> {
    let item =
        ["[ ] ", "[x] "].iter().find_map(|checkbox| item.strip_prefix(checkbox)).unwrap_or(item);
    let item =
        item.trim_start_matches(|c: char| c == ' ' || !(c.is_ascii() || c.is_alphanumeric()));
    let rest = item.trim_start_matches(['[', '*', '_', '`']);
    let marks = &item[..item.len() - rest.len()];
    ["`", "**", "__"]
        .iter()
        .any(|mark| marks.contains(mark))
        .then(|| rest.strip_prefix(['@', '/', '$']).unwrap_or(rest))
}

fn leading_name(text: &str, item: &str) -> Option<Mention> {
    let rest = after_marks(item)?;
    let (word, after) = rest.split_at(rest.find(|c| !is_name_character(c) && c != ':')?);
    let name = word.trim_end_matches(':').rsplit(':').next()?;
    let is_name = name.contains(|c: char| c.is_ascii_lowercase())
        && !name.starts_with('-')
        && !name.ends_with('-');
    let is_closed = ["`", "**", "__", "]"].iter().any(|mark| after.starts_with(mark));
    let is_elsewhere = after.trim_start_matches(['`', '*', '_']).starts_with("](http");
    Some(Mention {
        name: Span::locate(text, name).filter(|_| is_name && is_closed && !is_elsewhere)?,
        sigil: Span::locate(text, word)?.start - 1,
        kind: MentionKind::Listed,
    })
}

/// A word in lower case that is the whole item, a link's label, or stands before a colon or a dash.
fn plain_name(text: &str, item: &str) -> Option<Mention> {
    let rest = item.strip_prefix('[').unwrap_or(item);
    let (word, after) = rest.split_at(rest.find(|c| !is_name_character(c)).unwrap_or(rest.len()));
    let is_name =
        word.starts_with(|c: char| c.is_ascii_lowercase()) && !word.contains(char::is_uppercase);
    let is_closed = after.trim_end().is_empty()
        || [": ", "](", " - ", " – ", " — "].iter().any(|mark| after.starts_with(mark));
    let name = Span::locate(text, word)
        .filter(|_| is_name && is_closed && !after.starts_with("](http"))?;
    Some(Mention { name, sigil: name.start - 1, kind: MentionKind::Listed })
}
