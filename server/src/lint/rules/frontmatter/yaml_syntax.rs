use crate::lint::rules::prelude::*;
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
        out.add(error.span, describe(error))
            .cause(Cause::Syntax)
            .fix(|| repair(context.text, error));
    }
    if let Some(root) = yaml.root.as_ref().filter(|root| yaml.errors.is_empty() && !root.is_map()) {
        let message = format!(
            "The frontmatter must be lines of `key: value`, but YAML reads it as {}",
            root.describe()
        );
        out.add(root.span, message).cause(Cause::Syntax);
    }
}

pub fn describe(error: &SyntaxError) -> String {
    match &error.kind {
        SyntaxErrorKind::Colon => "This colon starts a new key in YAML; quote the value".into(),
        SyntaxErrorKind::TwoKeys(key) => format!("`{key}:` must start a line of its own"),
        SyntaxErrorKind::IndentedKey(key) => {
            format!("`{key}:` is indented, so YAML reads it as part of the value above")
        }
        SyntaxErrorKind::TextAfterQuote => {
            "Text follows the closing quote; quote the whole value".into()
        }
        SyntaxErrorKind::UnclosedQuote => "This quote is never closed".into(),
        SyntaxErrorKind::BadEscape => {
            "In double quotes a backslash starts an escape, and this is none; write `\\\\`".into()
        }
        SyntaxErrorKind::Reserved('`') => "A value cannot start with a backtick; quote it".into(),
        SyntaxErrorKind::Reserved(character) => {
            format!("A value cannot start with `{character}`; quote it")
        }
        SyntaxErrorKind::Brackets => {
            "YAML reads brackets as one list or map, which this is not; quote the value".into()
        }
        SyntaxErrorKind::Tab => "YAML must be indented with spaces, not tabs".into(),
        SyntaxErrorKind::UnindentedContinuation => {
            "This line continues the value above, so it must be indented".into()
        }
        SyntaxErrorKind::NoSpaceAfterColon => {
            "A key must be followed by a plain colon and a space".into()
        }
        SyntaxErrorKind::Indentation => {
            "The indentation of this line fits none of the lines above".into()
        }
        SyntaxErrorKind::MergeConflict => "This merge conflict has not been resolved".into(),
        SyntaxErrorKind::MissingColon => "This key must be followed by a colon".into(),
        SyntaxErrorKind::StrayText => "Expected `key: value`".into(),
        SyntaxErrorKind::Other(words) => format!("Invalid YAML: {}", printable(words)),
    }
}

pub fn repair(text: &str, error: &SyntaxError) -> Option<Fix> {
    // In other fields, quotes and brackets may be a broken list, and a stray line a broken key.
    let is_prose = matches!(
        error.entry_context.key.as_str(),
        "description" | "compatibility" | "when_to_use" | "argument-hint" | "prompt"
    );
    let value = error.value.of(text);
    let is_closed = value.matches(['[', '{']).count() == value.matches([']', '}']).count();
    let (is_safe, title) = match &error.kind {
        _ if error.repair.is_empty() => return None,
        SyntaxErrorKind::TwoKeys(key) | SyntaxErrorKind::IndentedKey(key) => {
            (false, format!("Start `{key}:` on a line of its own"))
        }
        SyntaxErrorKind::UnclosedQuote => (false, "Close the quote".into()),
        SyntaxErrorKind::BadEscape => (false, "Escape the backslashes".into()),
        SyntaxErrorKind::MissingColon => (false, "Add the colon".into()),
        SyntaxErrorKind::Tab => (true, "Indent with spaces".into()),
        SyntaxErrorKind::UnindentedContinuation => {
            (is_prose || value.starts_with(['[', '{']), "Indent the line".into())
        }
        SyntaxErrorKind::NoSpaceAfterColon => (true, "Write a colon and a space".into()),
        SyntaxErrorKind::TextAfterQuote => (is_prose, "Quote the value".into()),
        SyntaxErrorKind::Brackets => (is_prose || is_closed, "Quote the value".into()),
        _ => (true, "Quote the value".into()),
    };
    Some(Fix::new(
        if is_safe { Applicability::Safe } else { Applicability::Unsafe },
        title,
        error.repair.clone(),
    ))
}
