//! Picks the parts of the file to report when a client's parse fails. Verdicts never depend on this
//! choice.

use super::state::{Culprit, Loader};
use crate::compat::verdict::Cause;
use crate::spec::dialect::YamlQuirk;
use crate::syntax::loading::OLD_LINE_BREAKS;
use crate::syntax::loading::quirks::STRUCT_FIELDS;
use crate::syntax::loading::repair::read;
use crate::syntax::yaml::Entry;
use crate::text::Span;
use crate::text::lines::line_at;
use crate::text::words::code;

/// With more suspects than this, all are reported without being parsed one by one.
const MAX_TRIALS: usize = 8;

/// Everything that may have failed the client's first parse.
pub fn suspects(loader: &Loader) -> Vec<Culprit> {
    let (file, dialect) = (loader.file, loader.client.yaml.dialect);
    let (text, yaml) = (&file.document.text, file.document.yaml());
    let mut all = file.faults.clone();
    for (later, _) in &file.duplicates {
        let is_field = STRUCT_FIELDS.contains(&later.key.as_str());
        if dialect.rejects.contains(&YamlQuirk::DuplicateKey)
            || (is_field && dialect.rejects.contains(&YamlQuirk::DuplicateField))
        {
            all.push(duplicate(later));
        }
    }
    for &(quirk, span) in file.blocks.quirks() {
        let Some(fact) = describe_quirk(quirk).filter(|_| dialect.rejects.contains(&quirk)) else {
            continue;
        };
        if file.dropped_parts.iter().any(|(_, part)| *part == span) {
            all.push(tag_or_anchor(span.of(text), span));
        } else if !yaml.errors.iter().any(|fault| fault.span.covers(span)) {
            all.push(Culprit::new(Cause::Parser, span, fact));
        }
    }
    let block = file.document.yaml_span().filter(|_| dialect.has_old_line_breaks);
    let line_break = block.and_then(|block| block.of(text).matches(OLD_LINE_BREAKS).next());
    if let Some(span) = line_break.and_then(|character| Span::locate(text, character)) {
        all.push(Culprit::new(Cause::Parser, span, "a character that ends a line in YAML 1.1"));
    }
    all
}

/// The suspects whose entry fails to parse on its own. If there are none, returns all suspects: the
/// failure then needs several, or the client's repair breaks a valid line.
pub fn for_failure(loader: &Loader) -> Vec<Culprit> {
    let document = loader.file.document;
    let all = suspects(loader);
    if all.is_empty() {
        return vec![match document.yaml().root.as_ref().filter(|root| !root.is_map()) {
            Some(root) => Culprit::new(Cause::Syntax, root.span, "frontmatter that is not a map"),
            None => Culprit::new(Cause::Parser, loader.file.first_line, "YAML that is refused"),
        }];
    }
    if all.len() == 1 || all.len() > MAX_TRIALS {
        return all;
    }
    let mut confirmed = all.clone();
    confirmed
        .retain(|culprit| culprit.cause == Cause::DuplicateKey || fails_alone(loader, culprit));
    if confirmed.is_empty() { all } else { confirmed }
}

fn fails_alone(loader: &Loader, culprit: &Culprit) -> bool {
    let (file, dialect) = (loader.file, loader.client.yaml.dialect);
    let (text, entries) = (&file.document.text, file.document.yaml().entries());
    let Some(block) = file.document.yaml_span() else { return true };
    let next = entries.partition_point(|entry| entry.key_span.start <= culprit.span.start);
    let start_of = |entry: &Entry| line_at(text, entry.key_span.start).start;
    let start = entries[..next].last().map_or(block.start, start_of);
    let end = entries.get(next).map_or(block.end, start_of);
    let Some(entry_text) = text.get(start..end).filter(|entry_text| !entry_text.is_empty()) else {
        return true;
    };
    read(&file.blocks, entry_text, dialect, loader.repair()).fields.is_none()
}

pub fn duplicate(later: &Entry) -> Culprit {
    Culprit::new(Cause::DuplicateKey, later.key_span, format!("{} twice", code(&later.key)))
}

/// A first word that YAML takes for a tag or an anchor.
pub fn tag_or_anchor(word: &str, span: Span) -> Culprit {
    Culprit::new(Cause::Comment, span, format!("{} at the start of a value", code(word)))
}

/// `None` for quirks that are already reported as a syntax fault or a duplicate key.
fn describe_quirk(quirk: YamlQuirk) -> Option<&'static str> {
    Some(match quirk {
        YamlQuirk::Unindented
        | YamlQuirk::TabInIndentation
        | YamlQuirk::TightComment
        | YamlQuirk::DuplicateKey
        | YamlQuirk::DuplicateField => return None,
        YamlQuirk::SurrogateEscape => "a character escaped as two UTF-16 halves",
        YamlQuirk::ControlInText | YamlQuirk::ControlOutsideText => "an unprintable character",
        YamlQuirk::TabAsSpace | YamlQuirk::TabBeforeToken => "a tab outside quotes",
        YamlQuirk::UnknownTag => "an unknown YAML tag",
        YamlQuirk::MismatchedTag => "a YAML tag that does not fit its value",
        YamlQuirk::UnusualAnchorName => "an anchor with punctuation in its name",
        YamlQuirk::ReusedAnchor => "the same anchor twice",
        YamlQuirk::ReservedValue => "an unquoted `=` or `<<` as a value",
        YamlQuirk::BadDate => "an unquoted date that does not exist",
        YamlQuirk::BadMerge => "`<<` with a value that is not a map",
        YamlQuirk::CollectionAsKey => "brackets that YAML reads as a key",
        YamlQuirk::QuestionMarkInFlow | YamlQuirk::ColonInFlow => {
            "an unquoted `?` or `:` in brackets"
        }
    })
}
