use crate::lint::finding::FindingBuilder;
use crate::lint::rules::prelude::*;
use crate::syntax::yaml::{self, scalar};
use crate::syntax::yaml::{SyntaxError, SyntaxErrorKind};
use crate::text::words::printable;

pub static RULE: Rule = Rule {
    name: "yaml-syntax",
    level: Level::Error,
    aliases: &["skill-structure", "E_SKILL_MANIFEST_INVALID"],
    summary: "The frontmatter is not valid YAML, or is not a map.",
    explanation: "A few clients repair some faults; the others skip the skill. The commonest \
                  fault is `: ` in an unquoted description. The other fields are still checked.",
    fix: Some(
        "quotes, indents or breaks the line, keeping the text; unsafe where that is a guess.",
    ),
    example: Example::fields(
        "description: Use when: planning a landing",
        "description: \"Use when: planning a landing\"",
    ),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let yaml = context.yaml();
    for error in &yaml.errors {
        report(context.text, error, "", out).cause(Cause::Syntax);
    }
    if let Some(root) = yaml.root.as_ref().filter(|root| yaml.errors.is_empty() && !root.is_map()) {
        let message = format!(
            "The frontmatter must be lines of `key: value`, but YAML reads it as {}",
            root.describe()
        );
        out.add(root.span, message).cause(Cause::Syntax);
    }
}

/// What is wrong, and what to do.
fn explain(error: &SyntaxError) -> (String, &'static str) {
    const QUOTE: &str = "Put the whole value in quotes";
    let (what, help) = match &error.kind {
        SyntaxErrorKind::TwoKeys(key) => {
            return (
                format!("`{key}:` is on the line of another field, which is not valid YAML"),
                "Start a new line before it",
            );
        }
        SyntaxErrorKind::IndentedKey(key) => {
            return (
                format!("`{key}:` is indented, so YAML reads it as part of the value above"),
                "Remove the indentation",
            );
        }
        SyntaxErrorKind::Reserved(character) if *character != '`' => {
            return (
                format!("In YAML, a value without quotes cannot start with `{character}`"),
                QUOTE,
            );
        }
        SyntaxErrorKind::Other(words) => {
            return (
                format!("This is not valid YAML: {}", printable(words)),
                "Write each field as `key: value`",
            );
        }
        SyntaxErrorKind::Reserved(_) => {
            ("In YAML, a value without quotes cannot start with a backtick", QUOTE)
        }
        SyntaxErrorKind::Colon => {
            ("In YAML, a value without quotes cannot have a colon followed by a space", QUOTE)
        }
        SyntaxErrorKind::EntryAfterMetadata => (
            "This entry is on the line of `metadata`, which is not valid YAML",
            "Put it on an indented line below",
        ),
        SyntaxErrorKind::TextAfterQuote => {
            ("Text follows the closing quote, which is not valid YAML", QUOTE)
        }
        SyntaxErrorKind::UnclosedQuote => {
            ("This quote is never closed, which is not valid YAML", "Add the closing quote")
        }
        SyntaxErrorKind::BadEscape => (
            "In double quotes, YAML takes a backslash for the start of an escape such as `\\n`, and does not know this one",
            "Write `\\\\` for a backslash",
        ),
        SyntaxErrorKind::Brackets => (
            "YAML takes a value that starts with a bracket for one list or map, which this is not",
            QUOTE,
        ),
        SyntaxErrorKind::Tab => {
            ("This line is indented with a tab, which is not valid YAML", "Use spaces")
        }
        SyntaxErrorKind::UnindentedContinuation => (
            "This line continues the value above without indentation, which is not valid YAML",
            "Indent it",
        ),
        SyntaxErrorKind::NoSpaceAfterColon => {
            ("YAML does not take this for a field", "Follow the key with a plain colon and a space")
        }
        SyntaxErrorKind::Indentation => (
            "The indentation of this line fits none of the lines above, which is not valid YAML",
            "Line it up with the entries beside it",
        ),
        SyntaxErrorKind::MergeConflict => {
            ("This merge conflict is not resolved", "Keep one version, and delete the marker lines")
        }
        SyntaxErrorKind::MissingColon => {
            ("This key has no colon after it, which is not valid YAML", "Add the colon")
        }
        SyntaxErrorKind::StrayText => (
            "This line is not a field, which is not valid YAML here",
            "Write it as `key: value`, or remove it",
        ),
    };
    (what.into(), help)
}

/// Adds a finding for the error, with its fix. `consequence` follows the first sentence.
pub fn report<'a>(
    text: &str,
    error: &SyntaxError,
    consequence: &str,
    out: &'a mut FindingSink,
) -> FindingBuilder<'a> {
    let (what, help) = explain(error);
    let help = if quote_items(error.value, text).is_some() {
        "Put the items that start with a symbol in quotes"
    } else {
        help
    };
    out.add(error.span, what + consequence).help(help).fix(|| repair(text, error))
}

fn repair(text: &str, error: &SyntaxError) -> Option<Fix> {
    // In other fields, quotes and brackets may be a broken list, and a stray line a broken key.
    let is_prose = matches!(
        error.entry_context.key.as_str(),
        "description" | "compatibility" | "when_to_use" | "argument-hint" | "prompt"
    );
    let value = error.value.of(text);
    let is_collection = !is_prose && value.starts_with(['[', '{']);
    if is_collection && let Some(fix) = quote_items(error.value, text) {
        return Some(fix);
    }
    let (is_safe, title) = match &error.kind {
        _ if error.repair.is_empty() => return None,
        SyntaxErrorKind::TwoKeys(key) | SyntaxErrorKind::IndentedKey(key) => {
            (false, format!("Start `{key}:` on a line of its own"))
        }
        SyntaxErrorKind::EntryAfterMetadata => (false, "Put the entry on a line of its own".into()),
        SyntaxErrorKind::UnclosedQuote => (false, "Close the quote".into()),
        SyntaxErrorKind::BadEscape => (false, "Escape the backslashes".into()),
        SyntaxErrorKind::MissingColon => (false, "Add the colon".into()),
        SyntaxErrorKind::Tab => (true, "Indent with spaces".into()),
        SyntaxErrorKind::UnindentedContinuation => {
            (is_prose || value.starts_with(['[', '{']), "Indent the line".into())
        }
        SyntaxErrorKind::NoSpaceAfterColon => (true, "Write a colon and a space".into()),
        SyntaxErrorKind::TextAfterQuote => (is_prose, "Quote the value".into()),
        SyntaxErrorKind::Brackets => (is_prose, "Quote the value".into()),
        // An unindented line below another field than the description may be a broken key.
        _ if error.entry_context.key != "description"
            && value.lines().skip(1).any(|line| line.starts_with(char::is_alphabetic)) =>
        {
            (false, "Quote the value".into())
        }
        _ => (!is_collection, "Quote the value".into()),
    };
    Some(Fix::new(
        if is_safe { Applicability::Safe } else { Applicability::Unsafe },
        title,
        error.repair.clone(),
    ))
}

/// Repairs a list such as `[@if, @for]`, which quoting as a whole would turn into a string.
fn quote_items(list: Span, text: &str) -> Option<Fix> {
    let inside = list.of(text).strip_prefix('[')?.strip_suffix(']')?;
    let is_faulty =
        |item: &&str| !item.is_empty() && yaml::parse_exactly(&format!("[{item}]")).is_err();
    let faulty: Vec<&str> = inside.split(',').map(str::trim).filter(is_faulty).collect();
    let edits = faulty
        .iter()
        .filter_map(|item| Some(Edit::replace(Span::locate(text, item)?, scalar::quote(item))));
    let is_plain =
        |item: &&str| !item.starts_with(['"', '\'']) && !item.contains(['[', ']', '{', '}', '\n']);
    (!faulty.is_empty() && faulty.iter().all(is_plain))
        .then(|| Fix::new(Applicability::Safe, "Quote the items that need it", edits.collect()))
}
