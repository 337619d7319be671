//! Diagnoses a value that does not parse, and builds the edit that repairs it.

use super::key_line::split_key;
use super::reader::{ErrorCause, ParseError};
use super::tree::{Entry, Node, Value};
use crate::text::lines::{Line, line_at, line_ending, lines_in};
use crate::text::{Edit, Span};

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub kind: SyntaxErrorKind,
    /// The characters at fault.
    pub span: Span,
    pub entry_context: EntryContext,
    /// The whole value as written.
    pub value: Span,
    pub repair: Vec<Edit>,
    /// A key that the error hides from the parser.
    hidden_key: Option<(String, Span)>,
}

/// The entry that contains a syntax error.
#[derive(Clone, Debug, Default)]
pub struct EntryContext {
    pub key: String,
    /// 0 at the top level.
    pub level: usize,
    pub indent: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SyntaxErrorKind {
    /// `: ` in an unquoted value.
    Colon,
    /// This key follows a value on the same line.
    TwoKeys(String),
    /// This key is indented under a value.
    IndentedKey(String),
    /// `metadata: key: value`.
    EntryAfterMetadata,
    TextAfterQuote,
    UnclosedQuote,
    BadEscape,
    /// The value starts with a character that YAML reserves.
    Reserved(char),
    /// `[a] [b]`, or a bracket that never closes.
    Brackets,
    Tab,
    UnindentedContinuation,
    /// `key:value`.
    NoSpaceAfterColon,
    /// `key value`.
    MissingColon,
    /// A line that is not `key: value`.
    StrayText,
    /// A line whose indentation fits none of the lines above.
    Indentation,
    MergeConflict,
    /// The parser's own message.
    Other(String),
}

impl SyntaxError {
    /// The hidden key, as an entry that is present though unreadable.
    pub(super) fn take_hidden_key(&mut self) -> Option<Entry> {
        let (key, key_span) = self.hidden_key.take()?;
        Some(Entry { key, key_span, value: Node::new(Span::at(key_span.end), Value::Broken) })
    }

    fn new(kind: SyntaxErrorKind, span: Span, repair: Vec<Edit>) -> Self {
        Self {
            kind,
            span,
            entry_context: EntryContext::default(),
            value: span,
            repair,
            hidden_key: None,
        }
    }
}

pub fn unexplained(text: &str, error: &ParseError, entry_context: EntryContext) -> SyntaxError {
    let kind = match &error.cause {
        ErrorCause::Other(words) if words.contains("while parsing a block") => {
            let line = line_at(text, error.span(text).start).span().trim(text);
            return SyntaxError {
                entry_context,
                ..SyntaxError::new(SyntaxErrorKind::Indentation, line, Vec::new())
            };
        }
        ErrorCause::Other(words) => SyntaxErrorKind::Other(words.clone()),
        ErrorCause::BadEscape | ErrorCause::TooDeep => SyntaxErrorKind::BadEscape,
    };
    SyntaxError { entry_context, ..SyntaxError::new(kind, error.span(text), Vec::new()) }
}

pub fn merge_conflict(marker: Line) -> SyntaxError {
    SyntaxError::new(SyntaxErrorKind::MergeConflict, marker.span(), Vec::new())
}

/// A tab in the indentation of the key at `offset`.
pub fn tab_before(text: &str, offset: usize, level: usize) -> Option<SyntaxError> {
    let indent = Span::new(text[..offset].trim_end_matches([' ', '\t']).len(), offset);
    if !indent.of(text).contains('\t') || !text[..indent.start].ends_with(['\n', '\r']) {
        return None;
    }
    let repair = vec![Edit::replace(indent, indent.of(text).replace('\t', "  "))];
    let entry_context = EntryContext { level, ..EntryContext::default() };
    Some(SyntaxError { entry_context, ..SyntaxError::new(SyntaxErrorKind::Tab, indent, repair) })
}

/// `lines` are those of `value` that need more indentation, each from the end of its spaces.
pub fn unindented_lines(
    text: &str,
    value: Span,
    lines: &[Span],
    entry_context: EntryContext,
) -> Option<SyntaxError> {
    let first = lines.first()?;
    let mut repair = Vec::new();
    for line in lines {
        let indentation = Span::new(line_at(text, line.start).start, line.trim(text).start);
        repair.push(Edit::replace(indentation, " ".repeat(entry_context.indent + 2)));
    }
    let syntax_error = if first.of(text).starts_with('\t') {
        SyntaxError::new(SyntaxErrorKind::Tab, repair[0].span, repair)
    } else {
        SyntaxError::new(SyntaxErrorKind::UnindentedContinuation, first.trim(text), repair)
    };
    Some(SyntaxError { entry_context, value, ..syntax_error })
}

/// Explains the value `raw`, which did not parse.
pub fn explain(
    text: &str,
    raw: Span,
    error: &ParseError,
    entry_context: EntryContext,
    absent_keys: &[&str],
) -> SyntaxError {
    let value = RawValue {
        text,
        raw,
        indent: entry_context.indent,
        is_prose: entry_context.key == "description",
    };
    let syntax_error = match raw.of(text).chars().next() {
        _ if entry_context.key == "metadata" && split_key(raw.of(text)).is_some() => {
            value.entry_after_key()
        }
        Some(quote @ ('"' | '\'')) => value.quoted(quote, error, absent_keys),
        Some('[' | '{') => value.bracketed(),
        Some('|' | '>') if value.has_block_header() => value.unindented(),
        Some(first) if value.starts_reserved(first) => {
            let span = Span::sized(raw.start, 1);
            Some(SyntaxError::new(SyntaxErrorKind::Reserved(first), span, value.quote(raw)))
        }
        _ => value.plain(absent_keys),
    };
    match syntax_error {
        Some(syntax_error) => SyntaxError { entry_context, value: raw, ..syntax_error },
        None => SyntaxError { value: raw, ..unexplained(text, error, entry_context) },
    }
}

pub fn tab_indent(text: &str, piece: Span, entry_context: &EntryContext) -> Option<SyntaxError> {
    let first = lines_in(text, piece).find(|line| split_key(line.content()).is_some())?;
    // Inside a block scalar, a tab after the indentation is text.
    let is_block = split_key(first.content())?.1.trim_start().starts_with(['|', '>']);
    let indents = lines_in(text, piece)
        .filter(|line| !line.is_blank())
        .map(|line| Span::sized(line.start, line.indent()))
        .filter(|indent| {
            indent.of(text).find('\t').is_some_and(|at| !is_block || at <= entry_context.indent)
        });
    let repair: Vec<Edit> =
        indents.map(|indent| Edit::replace(indent, indent.of(text).replace('\t', "  "))).collect();
    let syntax_error = SyntaxError::new(SyntaxErrorKind::Tab, repair.first()?.span, repair);
    Some(SyntaxError { entry_context: entry_context.clone(), ..syntax_error })
}

pub fn stray_line(text: &str, line: Line, absent_keys: &[&str]) -> SyntaxError {
    let span = line.span().trim(text);
    let content = span.of(text);
    let word = content.split([':', '：', ' ', '=']).next().unwrap_or(content);
    let after_word = span.start + word.len();
    let mut syntax_error = match text[after_word..span.end].chars().next() {
        Some(colon @ (':' | '：')) if !is_proper_colon(&text[after_word..span.end]) => {
            let colon = Span::sized(after_word, colon.len_utf8());
            let value = text[colon.end..span.end].trim_start();
            let repair = vec![Edit::replace(Span::new(colon.start, span.end - value.len()), ": ")];
            SyntaxError::new(SyntaxErrorKind::NoSpaceAfterColon, colon, repair)
        }
        _ => match key_without_colon(content, absent_keys) {
            Some(gap) => SyntaxError::new(
                SyntaxErrorKind::MissingColon,
                Span::sized(span.start, word.len()),
                vec![Edit::replace(gap.shifted(span.start), ": ")],
            ),
            None => SyntaxError::new(SyntaxErrorKind::StrayText, span, Vec::new()),
        },
    };
    let meant = absent_keys.iter().find(|key| !word.is_empty() && key.starts_with(word));
    syntax_error.hidden_key =
        meant.map(|key| (key.to_string(), Span::sized(span.start, word.len())));
    syntax_error
}

fn is_proper_colon(rest: &str) -> bool {
    rest.strip_prefix(':').is_some_and(|value| value.is_empty() || value.starts_with([' ', '\t']))
}

/// In `license MIT` or `license = MIT`, what stands where the colon should.
pub fn key_without_colon(line: &str, absent_keys: &[&str]) -> Option<Span> {
    let (key, rest) = line.split_at(line.find([' ', '='])?);
    let value = rest.trim_start_matches([' ', '=']);
    (absent_keys.contains(&key) && !value.is_empty())
        .then(|| Span::new(key.len(), line.len() - value.len()))
}

/// Recovery parses each entry alone, so an alias to another entry fails without being an error.
pub fn is_alias_to_elsewhere(text: &str, raw: Span) -> bool {
    let name = raw.of(text).strip_prefix('*').filter(|name| !name.is_empty());
    name.is_some_and(|name| !name.contains(' ') && text[..raw.start].contains(&format!("&{name}")))
}

/// A value as written, from its first character to its last.
struct RawValue<'a> {
    text: &'a str,
    raw: Span,
    /// The indentation of the value's key.
    indent: usize,
    /// The value is prose, so its lines may start with any word and a colon.
    is_prose: bool,
}

impl RawValue<'_> {
    fn source(&self) -> &str {
        self.raw.of(self.text)
    }

    fn later_lines(&self) -> impl Iterator<Item = Line<'_>> {
        lines_in(self.text, self.raw).skip(1).filter(|line| !line.is_blank())
    }

    fn has_block_header(&self) -> bool {
        let header = self.source().split(['\n', '\r', '#']).next().unwrap_or_default();
        header.trim_end()[1..].chars().all(|c| c.is_ascii_digit() || c == '+' || c == '-')
    }

    fn starts_reserved(&self, first: char) -> bool {
        "@`%*,]}|>!&".contains(first)
            || ("-?:".contains(first) && self.source()[1..].starts_with(' '))
    }

    fn entry_after_key(&self) -> Option<SyntaxError> {
        let first = lines_in(self.text, self.raw).next()?.span();
        let gap =
            Span::new(self.text[..first.start].trim_end_matches([' ', '\t']).len(), first.start);
        let indent = self.later_lines().next().map_or(self.indent + 2, |line| line.indent());
        let repair =
            vec![Edit::replace(gap, line_ending(self.text).to_string() + &" ".repeat(indent))];
        self.text[..gap.start]
            .ends_with(':')
            .then(|| SyntaxError::new(SyntaxErrorKind::EntryAfterMetadata, first, repair))
    }

    fn plain(&self, absent_keys: &[&str]) -> Option<SyntaxError> {
        let mut colons = colons_in(self.text, self.raw).peekable();
        let Some(&first) = colons.peek() else { return self.unindented() };
        colons.find_map(|colon| self.find_hidden_key(colon, absent_keys)).or_else(|| {
            Some(SyntaxError::new(
                SyntaxErrorKind::Colon,
                Span::sized(first, 1),
                self.quote(self.raw),
            ))
        })
    }

    /// A known key that ends at `colon`, unless it reads as a word of the sentence.
    fn find_hidden_key(&self, colon: usize, absent_keys: &[&str]) -> Option<SyntaxError> {
        let before = &self.text[self.raw.start..colon];
        let own_line =
            self.later_lines().find(|line| line.span().contains(colon)).filter(|_| !self.is_prose);
        let starting_line = own_line.map(|line| &self.text[line.content_start()..colon]);
        let starting_line = starting_line.filter(|word| {
            !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
        });
        let key = starting_line
            .or_else(|| absent_keys.iter().copied().find(|key| before.ends_with(key)))?;
        let key_span = Span::new(colon - key.len(), colon);
        let value = before[..before.len() - key.len()].trim_ascii_end();
        let gap = Span::new(self.raw.start + value.len(), key_span.start);
        let last = value.chars().next_back()?;
        let kind = if gap.of(self.text).contains(['\n', '\r']) {
            SyntaxErrorKind::IndentedKey(key.to_string())
        } else if gap.is_empty() && (last.is_ascii_alphanumeric() || "-_/`(".contains(last)) {
            return None;
        } else if gap.is_empty() || !value.contains(' ') || value.starts_with(['"', '\'']) {
            SyntaxErrorKind::TwoKeys(key.to_string())
        } else {
            return None;
        };
        let repair =
            Edit::replace(gap, line_ending(self.text).to_string() + &" ".repeat(self.indent));
        let hidden_key = Some((key.to_string(), key_span));
        Some(SyntaxError { hidden_key, ..SyntaxError::new(kind, key_span, vec![repair]) })
    }

    fn quoted(&self, quote: char, error: &ParseError, absent_keys: &[&str]) -> Option<SyntaxError> {
        let Some(close) = closing_quote(self.source(), quote) else {
            let mut repair = self.indent_later_lines();
            repair.push(Edit::insert(self.raw.end, quote));
            return Some(SyntaxError::new(
                SyntaxErrorKind::UnclosedQuote,
                Span::sized(self.raw.start, 1),
                repair,
            ));
        };
        let after = Span::new(self.raw.start + close + 1, self.raw.end);
        let rest = after.trim(self.text);
        let inner = Span::new(self.raw.start + 1, after.start - 1);
        if rest.is_empty() || (rest.start > after.start && rest.of(self.text).starts_with('#')) {
            if error.cause != ErrorCause::BadEscape {
                return self.unindented();
            }
            let literal = RawValue { raw: Span::new(self.raw.start, after.start), ..*self };
            let backslash = first_bad_escape(inner.of(self.text)).map(|at| inner.start + at)?;
            let span = Span::new(backslash, self.text.ceil_char_boundary(backslash + 2));
            return Some(SyntaxError::new(SyntaxErrorKind::BadEscape, span, literal.quote(inner)));
        }
        if let Some(syntax_error) = colons_in(self.text, rest).next().and_then(|colon| {
            self.find_hidden_key(colon, absent_keys)
                .filter(|syntax_error| syntax_error.span.start == rest.start)
        }) {
            return Some(syntax_error);
        }
        // In `"say "hi" twice"` the outer quotes are meant as quotes; in `"a" or "b"` they are text.
        let is_wrapped = self.source().ends_with(quote)
            && self.text[rest.start..].starts_with(char::is_alphanumeric)
            && rest.start == after.start;
        let meant = if is_wrapped { Span::new(inner.start, self.raw.end - 1) } else { self.raw };
        let span = lines_in(self.text, rest).next()?.span();
        Some(SyntaxError::new(SyntaxErrorKind::TextAfterQuote, span, self.quote(meant)))
    }

    fn bracketed(&self) -> Option<SyntaxError> {
        // A value over several lines is most likely a real list or map, which quotes would destroy.
        let is_one_line = self.later_lines().next().is_none();
        is_one_line
            .then(|| SyntaxError::new(SyntaxErrorKind::Brackets, self.raw, self.quote(self.raw)))
    }

    fn unindented(&self) -> Option<SyntaxError> {
        let line = self.later_lines().find(|line| line.indent() <= self.indent)?;
        let span = line.span().trim(self.text);
        Some(SyntaxError::new(
            SyntaxErrorKind::UnindentedContinuation,
            span,
            self.indent_later_lines(),
        ))
    }

    fn indent_later_lines(&self) -> Vec<Edit> {
        let mut indents = self.later_lines().map(|line| line.indent());
        let wanted = indents.find(|&indent| indent > self.indent).unwrap_or(self.indent + 2);
        self.later_lines()
            .filter(|line| line.indent() <= self.indent)
            .map(|line| Edit::insert(line.start, " ".repeat(wanted - line.indent())))
            .collect()
    }

    /// Replaces the value with `meant` in double quotes, keeping its line breaks.
    fn quote(&self, meant: Span) -> Vec<Edit> {
        let mut quoted = String::from('"');
        for (number, line) in lines_in(self.text, meant).enumerate() {
            if number > 0 && !line.is_blank() && line.indent() <= self.indent {
                quoted.push_str(&" ".repeat(self.indent + 2 - line.indent()));
            }
            quoted.push_str(&line.text.replace('\\', "\\\\").replace('"', "\\\""));
            quoted.push_str(&self.text[line.end()..line.next]);
        }
        vec![Edit::replace(self.raw, quoted + "\"")]
    }
}

/// The colons that YAML takes for the end of a key.
fn colons_in(text: &str, span: Span) -> impl Iterator<Item = usize> {
    let source = span.of(text);
    source
        .match_indices(':')
        .filter(move |(at, _)| {
            source[at + 1..].chars().next().is_none_or(|c| c.is_ascii_whitespace())
        })
        .map(move |(at, _)| span.start + at)
}

fn closing_quote(source: &str, quote: char) -> Option<usize> {
    let mut characters = source.char_indices().skip(1).peekable();
    while let Some((at, character)) = characters.next() {
        let doubled = characters.peek().is_some_and(|(_, next)| *next == '\'');
        match (quote, character) {
            ('"', '\\') => drop(characters.next()),
            ('\'', '\'') if doubled => drop(characters.next()),
            _ if character == quote => return Some(at),
            _ => {}
        }
    }
    None
}

fn first_bad_escape(inner: &str) -> Option<usize> {
    let mut bytes = inner.bytes().enumerate();
    while let Some((at, _)) = bytes.find(|(_, byte)| *byte == b'\\') {
        let digits = match bytes.next()?.1 {
            b'x' => 2,
            b'u' => 4,
            b'U' => 8,
            escape if b"0abtnvfre \"/\\N_LP\t\r\n".contains(&escape) => 0,
            _ => return Some(at),
        };
        if bytes.clone().take(digits).filter(|(_, byte)| byte.is_ascii_hexdigit()).count() < digits
        {
            return Some(at);
        }
    }
    None
}
