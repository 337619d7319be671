//! What a client's YAML parser, and its repairs, make of the frontmatter.

use super::{Cause, Loader};
use crate::spec::client::Outcome::{self, Loads, Loses, Skips, Unknown};
use crate::spec::client::{Client, Parser, Repair};
use crate::spec::clients::BARE;
use crate::syntax::second_reader::{loads_as_struct, quote_doubtful_values};
use crate::syntax::yaml::{Fault, FaultKind};
use crate::text::words::code;

const PARTLY_KEPT: Outcome = Loses("only the start of the value is kept");

pub fn check(loader: &mut Loader) {
    let (document, client) = (loader.file.document, loader.client);
    let (text, yaml) = (&document.text, document.yaml());
    let Some(frame) = document.frame() else { return };
    let by_serde = (client.yaml.parser == Parser::SerdeYaml).then(|| {
        let source = frame.yaml.of(text);
        document.loads_in_serde()
            || (client.yaml.repair == Repair::QuoteAndRetry
                && loads_as_struct(&quote_doubtful_values(source)))
    });
    let reasons_before = loader.reasons.len();

    for fault in &yaml.faults {
        let outcome = match by_serde {
            Some(true) => Loads,
            Some(false) => Skips,
            None => after_fault(client, fault, text),
        };
        loader.note(outcome, Cause::Syntax, fault.span, || describe(fault));
    }
    if !document.has_fields() {
        if yaml.faults.is_empty() {
            let outcome = if client.yaml.repair == Repair::None || by_serde.is_some() {
                Skips
            } else {
                client.framing.absent
            };
            let span = yaml.root.as_ref().map_or(frame.open, |root| root.span);
            loader.note(outcome, Cause::Syntax, span, || "frontmatter that is not a map".into());
        }
        loader.has_ended = true;
        return;
    }
    for (later, _) in &loader.file.duplicates {
        let outcome = match (by_serde, client.yaml.duplicate_key) {
            (Some(true), _) => Loads,
            (Some(false), _) => Skips,
            (None, Loses(_)) if !uses(client, &later.key) => Loads,
            (None, outcome) => outcome,
        };
        loader.note(outcome, Cause::DuplicateKey, later.key_span, || {
            format!("{} twice", code(&later.key))
        });
    }
    if by_serde == Some(false)
        && loader.reasons.len() == reasons_before
        && frame.yaml.of(text).trim() != ""
    {
        loader.note(Skips, Cause::Parser, frame.open, || "YAML that `serde_yaml` refuses".into());
    }
    for entry in yaml.entries().iter().filter(|entry| uses(client, &entry.key)) {
        if let Some(head) = yaml.swallowed_head(text, entry) {
            let outcome = match (head.of(text).starts_with('!'), client.yaml.parser) {
                (true, Parser::PyYaml) if client.yaml.repair == Repair::None => Skips,
                (false, Parser::PyYaml | Parser::SerdeYaml) => Loses("that word is dropped"),
                _ => Unknown,
            };
            loader.note(outcome, Cause::Comment, head, || {
                format!("{} at the start of a value", code(head.of(text)))
            });
        }
        if let Some(comment) = yaml.swallowed_tail(text, entry).filter(|_| !entry.value.is_null()) {
            let fact = || format!("` #` in the unquoted {}", code(&entry.key));
            loader.note(Loses("the rest is read as a comment"), Cause::Comment, comment, fact);
        }
    }
}

fn uses(client: &Client, key: &str) -> bool {
    matches!(key, "name" | "description") || client.reads(key)
}

fn after_fault(client: &Client, fault: &Fault, text: &str) -> Outcome {
    use FaultKind::{Brackets, Colon, Reserved, TextAfterQuote, UnindentedContinuation};
    let value = fault.value.of(text);
    let first_line = value.split(['\n', '\r']).next().unwrap_or(value);
    let is_one_line = first_line.len() == value.len();
    let is_quoted = value.starts_with(['"', '\'']);
    let key = fault.place.key.as_str();
    let is_top_level = fault.place.level == 0;
    let is_used = is_top_level && uses(client, key);
    match (client.yaml.repair, &fault.kind) {
        (_, FaultKind::Tab) => client.yaml.tab_indent,
        // The standard forbids it, but parsers differ.
        (_, UnindentedContinuation) if is_quoted => {
            if client.yaml.parser == Parser::PyYaml {
                Loads
            } else {
                Unknown
            }
        }
        (Repair::None | Repair::QuoteAndRetry, _) => Skips,

        (Repair::OneLineValuesElseBare, Colon | Reserved('`') | Brackets)
            if is_one_line && is_top_level =>
        {
            Loads
        }
        (Repair::OneLineValuesElseBare, Colon | TextAfterQuote) if is_top_level => BARE,
        (Repair::OneLineValuesElseBare, _) => Unknown,

        (Repair::ColonsToBlocks, Colon | Reserved(_) | Brackets | FaultKind::TwoKeys(_))
            if is_top_level && !key.contains('-') && !is_quoted && first_line.contains(':') =>
        {
            Loads
        }
        (Repair::ColonsToBlocks, _) => Skips,

        (Repair::OneLineFields(keys), _)
            if !(is_top_level && is_one_line && keys.contains(&key)) =>
        {
            Skips
        }
        (
            Repair::OneLineFields(_),
            Colon | Reserved(_) | Brackets | TextAfterQuote | FaultKind::TwoKeys(_),
        ) => Loads,
        (Repair::OneLineFields(_), _) => Unknown,

        (Repair::ScanLines, UnindentedContinuation) if is_used => PARTLY_KEPT,
        (Repair::ScanLines, _) => Loads,

        (Repair::SplitLines, _) if is_used && !is_one_line => PARTLY_KEPT,
        (Repair::SplitLines, _) => Loads,

        (Repair::Forgiving, Colon) if is_used && !first_line.contains(": ") && !is_one_line => {
            PARTLY_KEPT
        }
        (Repair::Forgiving, TextAfterQuote) if is_used => PARTLY_KEPT,
        (Repair::Forgiving, Brackets) if key == "description" => Unknown,
        (
            Repair::Forgiving,
            Colon | Reserved('`') | Brackets | TextAfterQuote | FaultKind::TwoKeys(_),
        ) => Loads,
        (Repair::Forgiving, _) => Unknown,
    }
}

fn describe(fault: &Fault) -> String {
    let what = match &fault.kind {
        FaultKind::Colon => "an unquoted `: `".to_string(),
        FaultKind::TwoKeys(key) | FaultKind::IndentedKey(key) => format!("a misplaced `{key}:`"),
        FaultKind::TextAfterQuote => "text after the closing quote".into(),
        FaultKind::UnclosedQuote => "an unclosed quote".into(),
        FaultKind::BadEscape => "an unknown escape".into(),
        FaultKind::Reserved('`') => "a leading backtick".into(),
        FaultKind::Reserved(character) => format!("a leading `{character}`"),
        FaultKind::Brackets => "unquoted brackets".into(),
        FaultKind::Tab => "a tab as indentation".into(),
        FaultKind::UnindentedContinuation => "an unindented line".into(),
        FaultKind::MergeConflict => "a merge conflict".into(),
        FaultKind::NoSpaceAfterColon
        | FaultKind::MissingColon
        | FaultKind::StrayText
        | FaultKind::Indentation
        | FaultKind::Other(_) => "invalid YAML".into(),
    };
    if fault.place.key.is_empty() { what } else { format!("{what} in {}", code(&fault.place.key)) }
}
