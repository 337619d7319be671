//! A client's parse of a block, with its fallback. A repair rewrites valid lines as well as broken
//! lines, so one error can lose a field elsewhere.

use super::blocks::BlockParser;
use super::fields::LoadedFields;
use super::schema::ValueKind;
use crate::spec::dialect::{Dialect, Repair};
use crate::syntax::yaml::{self, Entry, Node, scalar};
use crate::text::Span;
use crate::text::lines::lines_in;

pub struct BlockParse<'a> {
    /// `None` if the client gives up.
    pub fields: Option<LoadedFields<'a>>,
    /// The first parse failed or gave the wrong types.
    pub used_fallback: bool,
}

pub fn read<'a>(
    blocks: &BlockParser<'a>,
    block: &str,
    dialect: &'static Dialect,
    repair: Repair,
) -> BlockParse<'a> {
    let first = blocks.parse(block, dialect).filter(|fields| is_satisfied(fields, repair));
    let used_fallback = first.is_none();
    let parse = |repaired: String| blocks.parse(&repaired, dialect);
    let fields = first.or_else(|| match repair {
        Repair::None | Repair::Forgiving => None,
        Repair::QuoteSpecial(special) => parse(quote_special(block, special)),
        Repair::QuoteAmbiguous => parse(quote_ambiguous(block)),
        Repair::ColonsToBlocks => parse(colons_to_blocks(block)),
        Repair::QuoteProse(keys) => {
            parse(quote_prose(block, keys, |line| blocks.parse(line, dialect).is_some()))
        }
        Repair::ScanLines => Some(LoadedFields::new("".into(), scan_lines(block), dialect)),
        Repair::SplitLines => Some(LoadedFields::new("".into(), split_lines(block), dialect)),
    });
    let mut fields = fields.filter(LoadedFields::is_map);
    if matches!(repair, Repair::QuoteProse(_)) {
        fields = fields.map(|fields| with_nulls_as_written(fields, block));
    }
    BlockParse { fields, used_fallback }
}

/// Two clients also try again when the block parses, but not to the types that they want.
fn is_satisfied(fields: &LoadedFields, repair: Repair) -> bool {
    let kinds = || ["name", "description"].map(|key| Some(fields.kind(fields.get(key)?)));
    match repair {
        Repair::ScanLines => kinds() == [Some(ValueKind::Text); 2],
        Repair::QuoteAmbiguous => !kinds().into_iter().flatten().any(ValueKind::is_collection),
        _ => true,
    }
}

fn lines(block: &str) -> impl Iterator<Item = &str> {
    lines_in(block, Span::whole(block)).map(|line| line.text)
}

/// Replaces each line for which `change` has a new text.
fn rewrite(block: &str, mut change: impl FnMut(&str) -> Option<String>) -> String {
    let mut result = String::with_capacity(block.len());
    for line in lines_in(block, Span::whole(block)) {
        result.push_str(change(line.text).as_deref().unwrap_or(line.text));
        result.push_str(&block[line.end()..line.next]);
    }
    result
}

fn parse_value(value: &str) -> Option<Node> {
    yaml::parse_exactly(value).ok()?
}

/// The text between a pair of quotes, with nothing unescaped.
fn unwrapped(value: &str) -> Option<&str> {
    ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote))
}

fn quote_special(block: &str, special: &str) -> String {
    rewrite(block, |line| {
        let untabbed = line.trim_start_matches('\t');
        if untabbed.len() < line.len() {
            return Some("  ".repeat(line.len() - untabbed.len()) + untabbed);
        }
        let (key, rest) = line.split_once(':')?;
        let value = rest.trim_start();
        let is_entry = !key.is_empty()
            && key.chars().all(|c| c.is_ascii_alphabetic() || c == '-' || c == '_')
            && value.len() < rest.len();
        let is_special = value.contains(|c| special.contains(c)) || value.contains(": ");
        let is_list = || value.starts_with('[') && parse_value(value).is_some_and(|v| v.is_list());
        (is_entry && is_special && unwrapped(value).is_none() && !is_list())
            .then(|| format!("{key}: {}", scalar::quote(value)))
    })
}

fn quote_ambiguous(block: &str) -> String {
    let mut block_indent = None;
    rewrite(block, |line| {
        let indent = line.len() - line.trim_start_matches(' ').len();
        block_indent = block_indent.filter(|&outer| indent > outer || line.trim().is_empty());
        let (key, rest) = line.split_once(':').filter(|_| block_indent.is_none())?;
        if key.trim().is_empty() || !rest.starts_with(char::is_whitespace) {
            return None;
        }
        let mut hashes = rest.match_indices('#').map(|(at, _)| at);
        let comment = hashes.find(|at| rest[..*at].ends_with(char::is_whitespace));
        let value = rest[..comment.unwrap_or(rest.len())].trim();
        let has_colon = value.split(':').skip(1).any(|part| part.starts_with(char::is_whitespace));
        let is_ambiguous = match value.chars().next()? {
            '|' | '>' => {
                block_indent = Some(indent);
                false
            }
            '"' | '\'' => false,
            '[' | '{' | '@' | '`' => has_colon || parse_value(value).is_none(),
            _ => has_colon,
        };
        is_ambiguous.then(|| format!("{key}: '{}'", value.replace('\'', "''")))
    })
}

fn colons_to_blocks(block: &str) -> String {
    rewrite(block, |line| {
        let (key, value) = line.split_once(':')?;
        let (key, value) = (key.trim_end(), value.trim());
        let is_word = key.starts_with(|c: char| !c.is_ascii_digit())
            && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        (is_word && value.contains(':') && !value.starts_with(['"', '\'']))
            .then(|| format!("{key}: |-\n  {value}"))
    })
}

fn quote_prose(block: &str, keys: &[&str], parses: impl Fn(&str) -> bool) -> String {
    // A repeated key fails the block anyway, so each key is tried about once.
    let mut tries = 0;
    rewrite(block, |line| {
        let (key, value) = line.split_once(':')?;
        let (key, value) = (unwrapped(key).unwrap_or(key), value.trim());
        let is_prose = key == "description" || (keys.contains(&key) && value.contains(": "));
        if !is_prose || value.is_empty() || tries > keys.len() {
            return None;
        }
        tries += 1;
        if parses(line) {
            return None;
        }
        Some(format!("{key}: {}", scalar::quote(unwrapped(value).unwrap_or(value))))
    })
}

/// A `name` or `description` that parses to nothing, such as `~` or `#1`, is taken from its line.
fn with_nulls_as_written<'a>(fields: LoadedFields<'a>, block: &str) -> LoadedFields<'a> {
    let mut more = Vec::new();
    for key in ["name", "description"] {
        if fields.get(key).is_some_and(|value| fields.kind(value) == ValueKind::Null) {
            let value = lines(block).find_map(|line| line.strip_prefix(key)?.strip_prefix(':'));
            more.extend(value.map(|value| LoadedFields::text_entry(key, value.trim())));
        }
    }
    if more.is_empty() { fields } else { fields.with(more) }
}

fn scan_lines(block: &str) -> Vec<Entry> {
    let mut entries = Vec::new();
    let mut lines = lines(block).peekable();
    while let Some(line) = lines.next() {
        if let Some(name) = scanned_value(line, "name") {
            entries.push(LoadedFields::text_entry("name", without_outer_quotes(name)));
        } else if let Some(first) = scanned_value(line, "description") {
            let is_header = matches!(first, ">" | ">-" | ">+" | "|" | "|-" | "|+");
            let mut parts = vec![if is_header { "" } else { first }];
            while let Some(next) = lines.next_if(|next| continues_description(line, next)) {
                parts.push(next.trim());
            }
            let text = parts.join(" ");
            entries
                .push(LoadedFields::text_entry("description", without_outer_quotes(text.trim())));
        }
    }
    entries
}

/// The rest of a line that has `key`, in any letter case and at any indentation.
fn scanned_value<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let (written, value) = line.split_once(':')?;
    written.trim_matches([' ', '\t']).eq_ignore_ascii_case(key).then(|| value.trim())
}

fn continues_description(first: &str, line: &str) -> bool {
    let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let is_key = |word: &str| {
        !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
    };
    let has_key = line.split_once(':').is_some_and(|(word, _)| is_key(word.trim()));
    let ends_it = line.trim().is_empty()
        || line.trim_start().starts_with('#')
        || ["name", "description"].iter().any(|key| scanned_value(line, key).is_some())
        || (has_key && indentation(line) <= indentation(first));
    !ends_it
}

fn without_outer_quotes(text: &str) -> &str {
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or(inside('\'')).unwrap_or(text)
}

fn split_lines(block: &str) -> Vec<Entry> {
    let pairs = lines(block).filter_map(|line| line.split_once(':'));
    pairs.map(|(key, value)| LoadedFields::text_entry(key.trim(), value.trim())).collect()
}
