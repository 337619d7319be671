//! Finds text that is shaped like a relative path, in prose, inline code and code blocks.

use super::markdown::{Markdown, Region, RegionKind};
use crate::text::Span;

/// No real path is longer, and a bound keeps the scan linear on any input.
const MAX_PATH_LEN: usize = 300;

#[derive(Clone, Copy, Debug)]
pub struct PathToken {
    /// The variable that the path starts from, as in `${CLAUDE_SKILL_DIR}/`, with its slash.
    pub variable: Option<Span>,
    pub path: Span,
    /// What follows a `#`.
    pub fragment: Option<Span>,
    /// The code region that contains the path; `None` in prose.
    pub region: Option<Region>,
    /// The path has a wildcard or a placeholder, so it names no single file.
    pub is_pattern: bool,
}

pub fn scan(text: &str, start: usize, markdown: &Markdown) -> Vec<PathToken> {
    let bytes = text.as_bytes();
    let mut tokens = Vec::new();
    let mut regions = markdown
        .regions
        .iter()
        .copied()
        .take_while(|region| region.span.start < text.len())
        .peekable();
    // The end of the last region or word, before which no new word can start.
    let mut floor = start;
    let mut at = start;
    while let Some(hit) = memchr::memchr2(b'.', b'/', &bytes[at..]).map(|found| at + found) {
        at = hit + 1;
        if bytes[hit] == b'.' && !starts_with_extension(&text[at..]) {
            continue;
        }
        while let Some(passed) = regions.next_if(|region| region.span.end <= hit) {
            floor = floor.max(passed.span.end);
        }
        let (region, bounds) = match regions.peek() {
            Some(region) if region.span.start <= hit => {
                (Some(*region), Span::new(region.span.start.max(floor).min(hit), region.span.end))
            }
            next => {
                (None, Span::new(floor.min(hit), next.map_or(text.len(), |next| next.span.start)))
            }
        };
        if region.is_some_and(|region| region.kind == RegionKind::Destination) {
            at = bounds.end;
            continue;
        }
        let word = word_around(text, hit, bounds);
        let token =
            spaced_path(text, word, bounds).or_else(|| read_word(text, word, region.is_none()));
        at = token.map_or(word.end, |token| token.path.end.max(word.end)).max(at);
        floor = at;
        tokens.extend(token.map(|token| PathToken {
            region,
            fragment: fragment(text, token.path, bounds),
            ..token
        }));
    }
    tokens
}

/// The tokens in a command that stands outside Markdown.
pub fn scan_command(text: &str, span: Span) -> Vec<PathToken> {
    let regions = vec![Region { kind: RegionKind::ShellBlock, span }];
    scan(&text[..span.end], span.start, &Markdown { regions, ..Markdown::default() })
}

/// The tokens with a folder or a fragment that `scan` could find, whatever the Markdown around
/// them turns out to be. It lets a caller rule a text out without parsing that text.
pub fn candidates(text: &str, start: usize) -> impl Iterator<Item = PathToken> {
    let mut bounds = Span::new(start, text.len());
    let hits = memchr::memchr2_iter(b'/', b'#', bounds.of(text).as_bytes());
    let words = hits.filter_map(move |at| {
        let word = (start + at >= bounds.start).then(|| word_around(text, start + at, bounds))?;
        bounds.start = word.end;
        (!word.is_empty()).then_some(word)
    });
    words.flat_map(move |word| {
        let written = word.of(text);
        let has_markup = !written.is_ascii() || written.contains(['*', '_']);
        let in_prose = has_markup.then(|| read_word(text, word, true)).flatten();
        // Inline HTML ends a word.
        let between_tags = written.contains(['<', '>']).then(|| written.split(['<', '>']));
        let pieces =
            between_tags.into_iter().flatten().filter_map(|piece| Span::locate(text, piece));
        let pieces =
            pieces.flat_map(|piece| [true, false].map(|prose| read_word(text, piece, prose)));
        let spaced = spaced_path(text, word, Span::new(start, text.len()));
        [read_word(text, word, false), in_prose, spaced].into_iter().chain(pieces).flatten()
    })
}

/// The length of a leading `$NAME/`, `${NAME}/`, `{name}/`, `<name>/` or `SKILL_DIR/`.
pub fn variable_len(path: &str) -> Option<usize> {
    let (first, _) = path.split_once('/')?;
    let is_variable = first.starts_with('$')
        || (first.starts_with('{') && first.ends_with('}'))
        || (first.starts_with('<') && first.ends_with('>'))
        || (first.starts_with("SKILL_") && !first.contains(|c: char| c.is_lowercase()));
    is_variable.then_some(first.len() + 1)
}

pub fn has_placeholder(path: &str) -> bool {
    let is_mark = |c| matches!(c, '<' | '>' | '{' | '}' | '[' | ']' | '$' | '%' | '*' | '?' | '…');
    path.contains(is_mark) || path.contains("...")
}

pub fn has_known_extension(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(stem, extension)| {
        !stem.is_empty() && !stem.ends_with('/') && is_extension(extension)
    })
}

/// Whether the name is that of an image, an archive or another file that is not read as text.
pub fn is_binary_format(path: &str) -> bool {
    const EXTENSIONS: &str =
        "png jpg jpeg gif webp ico mp3 mp4 wav ttf otf woff woff2 pdf docx xlsx pptx zip gz";
    path.rsplit_once('.')
        .is_some_and(|(_, own)| EXTENSIONS.split(' ').any(|known| known.eq_ignore_ascii_case(own)))
}

fn starts_with_extension(rest: &str) -> bool {
    let len = rest.bytes().take(12).take_while(u8::is_ascii_alphanumeric).count();
    len > 0 && is_extension(&rest[..len])
}

#[rustfmt::skip]
fn is_extension(extension: &str) -> bool {
    matches!(
        extension,
        "md" | "MD" | "mdx" | "markdown" | "txt" | "TXT" | "rst" | "adoc" | "tex" | "bib" | "sty" | "pdf" | "PDF"
        | "json" | "jsonc" | "jsonl" | "yaml" | "yml" | "toml" | "xml" | "xsd" | "ini" | "cfg" | "conf"
        | "csv" | "tsv" | "sql" | "graphql" | "proto" | "html" | "htm" | "css" | "scss" | "svg"
        | "py" | "ipynb" | "sh" | "bash" | "zsh" | "ps1" | "psm1" | "bat" | "cmd" | "js" | "mjs" | "cjs" | "jsx"
        | "ts" | "mts" | "tsx" | "vue" | "svelte" | "rb" | "go" | "rs" | "java" | "kt" | "swift" | "cs"
        | "csx" | "csproj" | "c" | "h" | "cpp" | "php" | "pl" | "lua" | "r" | "R" | "jl" | "dart" | "tf" | "bicep"
        | "png" | "PNG" | "jpg" | "JPG" | "jpeg" | "gif" | "webp" | "ico" | "mp3" | "mp4" | "wav" | "ttf" | "otf"
        | "woff" | "woff2" | "docx" | "xlsx" | "pptx" | "zip" | "gz" | "drawio" | "excalidraw" | "mmd"
        | "j2" | "jinja" | "hbs" | "tmpl" | "tpl" | "template" | "example"
    )
}

fn is_word_character(character: char) -> bool {
    match character {
        'a'..='z' | 'A'..='Z' | '0'..='9' => true,
        '_' | '-' | '.' | '/' | '@' | '+' | '~' | '*' | '$' | '{' | '}' | '<' | '>' | '%' | '…' => {
            true
        }
        // Combining accents, as macOS writes file names.
        '\u{300}'..='\u{36f}' => true,
        _ => character.is_alphanumeric(),
    }
}

fn word_around(text: &str, hit: usize, bounds: Span) -> Span {
    let before = text[bounds.start..hit].trim_end_matches(is_word_character);
    let after = text[hit..bounds.end].trim_start_matches(is_word_character);
    Span::new(bounds.start + before.len(), bounds.end - after.len())
}

/// A path with spaces, which only quotes or backticks can hold together.
fn spaced_path(text: &str, word: Span, bounds: Span) -> Option<PathToken> {
    let delimiter = text[..word.start].chars().next_back().filter(|c| "`\"'".contains(*c))?;
    let first = word.of(text);
    let is_unfinished =
        text[word.end..].starts_with(' ') && !first.ends_with('/') && !has_known_extension(first);
    if !is_unfinished || first.contains("scripts/") || first.contains("bin/") {
        return None;
    }
    let rest = &text[word.end..text.floor_char_boundary(word.end + MAX_PATH_LEN)];
    let rest = &rest[..rest.find(delimiter).filter(|len| word.end + len <= bounds.end)?];
    let is_path = has_known_extension(rest)
        && !rest.contains(" -")
        && rest.split(' ').rev().skip(1).all(|part| !has_known_extension(part))
        && rest.chars().all(|c| " ()&,".contains(c) || is_word_character(c));
    is_path.then(|| read_word(text, Span::new(word.start, word.end + rest.len()), false))?
}

fn read_word(text: &str, word: Span, in_prose: bool) -> Option<PathToken> {
    if word.len() > MAX_PATH_LEN || text[..word.start].ends_with('\\') {
        return None;
    }
    let mut path = word.of(text);
    if in_prose {
        path = without_adjacent_prose(path.trim_start_matches(['*', '_']));
        path = path.trim_end_matches(['*', '_', '.']);
    }
    path = without_tags(path).trim_start_matches('@');
    if !path.ends_with("..") {
        path = path.trim_end_matches('.');
    }
    let span = Span::locate(text, path)?;
    let variable = match variable_len(path) {
        Some(len) => Some(Span::sized(span.start, len)),
        None if path.starts_with('/') => Some(quoted_variable_before(text, span.start)?),
        None if path.starts_with('~') => return None,
        None => None,
    };
    let span = Span::new(variable.map_or(span.start, |variable| variable.end), span.end);
    let path = span.of(text);
    let is_pattern = has_placeholder(path) || text[span.end..].starts_with('[');
    // In prose, `and/or` is no path. In code, a folder or an extensionless script may be one.
    let is_path = has_known_extension(path)
        || (path.contains('/') && (!in_prose || is_pattern || path.ends_with('/')))
        || (variable.is_some() && !path.is_empty());
    (is_path && !path.contains("//")).then_some(PathToken {
        variable,
        path: span,
        fragment: None,
        region: None,
        is_pattern,
    })
}

/// Drops what a redirection or markup glued on, as in `<b>a/b.md</b>` or `>out.txt`.
fn without_tags(word: &str) -> &str {
    if !word.bytes().any(|byte| matches!(byte, b'<' | b'>')) {
        return word;
    }
    let word = match word.find('>') {
        Some(at)
            if !word[at + 1..].starts_with(['/', '.', '-', '_']) && !word[..at].contains('/') =>
        {
            &word[at + 1..]
        }
        _ => word,
    };
    let word = word.split("</").next().unwrap_or(word);
    let bare = word.strip_prefix('<').and_then(|inner| inner.strip_suffix('>'));
    bare.filter(|inner| has_known_extension(inner)).unwrap_or(word)
}

/// Chinese and Japanese put no space around a path: `参见references/a.md了解`.
fn without_adjacent_prose(word: &str) -> &str {
    if word.is_ascii() {
        return word;
    }
    let is_unspaced_script = |c: char| c >= '\u{2e80}';
    let trimmed = word.trim_start_matches(is_unspaced_script);
    let word = if trimmed.starts_with(|c: char| c.is_ascii_alphabetic()) { trimmed } else { word };
    let dot =
        word.match_indices('.').map(|(at, _)| at).find(|at| starts_with_extension(&word[at + 1..]));
    dot.and_then(|dot| word[dot..].find(is_unspaced_script).map(|len| &word[..dot + len]))
        .unwrap_or(word)
}

/// The `"$SKILL_DIR"/` before a path that starts at the slash `start`.
fn quoted_variable_before(text: &str, start: usize) -> Option<Span> {
    let before = text[..start].strip_suffix('"')?;
    let name = before.trim_end_matches(|c: char| c.is_ascii_uppercase() || "_{}".contains(c));
    name.ends_with("\"$").then(|| Span::new(name.len() - 2, start + 1))
}

fn fragment(text: &str, path: Span, bounds: Span) -> Option<Span> {
    let rest = text.get(path.end..bounds.end)?.strip_prefix('#')?;
    let after = rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '-' || c == '_');
    Some(Span::sized(path.end + 1, rest.len() - after.len())).filter(|span| !span.is_empty())
}
