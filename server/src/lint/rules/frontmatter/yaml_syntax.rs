use crate::lint::rules::prelude::*;
use crate::syntax::yaml::{Fault, FaultKind};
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

fn check(context: &Context, out: &mut Findings) {
    let yaml = context.yaml();
    for fault in &yaml.faults {
        out.add(fault.span, describe(fault))
            .cause(Cause::Syntax)
            .fix(|| repair(context.text, fault));
    }
    if let Some(root) = yaml.root.as_ref().filter(|root| yaml.faults.is_empty() && !root.is_map()) {
        let message = format!(
            "The frontmatter must be lines of `key: value`, but YAML reads it as {}",
            root.describe()
        );
        out.add(root.span, message).cause(Cause::Syntax);
    }
}

pub fn describe(fault: &Fault) -> String {
    match &fault.kind {
        FaultKind::Colon => "This colon starts a new key in YAML; quote the value".into(),
        FaultKind::TwoKeys(key) => format!("`{key}:` must start a line of its own"),
        FaultKind::IndentedKey(key) => {
            format!("`{key}:` is indented, so YAML reads it as part of the value above")
        }
        FaultKind::TextAfterQuote => "Text follows the closing quote; quote the whole value".into(),
        FaultKind::UnclosedQuote => "This quote is never closed".into(),
        FaultKind::BadEscape => {
            "In double quotes a backslash starts an escape, and this is none; write `\\\\`".into()
        }
        FaultKind::Reserved('`') => "A value cannot start with a backtick; quote it".into(),
        FaultKind::Reserved(character) => {
            format!("A value cannot start with `{character}`; quote it")
        }
        FaultKind::Brackets => {
            "YAML reads brackets as one list or map, which this is not; quote the value".into()
        }
        FaultKind::Tab => "YAML must be indented with spaces, not tabs".into(),
        FaultKind::UnindentedContinuation => {
            "This line continues the value above, so it must be indented".into()
        }
        FaultKind::NoSpaceAfterColon => {
            "A key must be followed by a plain colon and a space".into()
        }
        FaultKind::Indentation => {
            "The indentation of this line fits none of the lines above".into()
        }
        FaultKind::MergeConflict => "This merge conflict has not been resolved".into(),
        FaultKind::MissingColon => "This key must be followed by a colon".into(),
        FaultKind::StrayText => "Expected `key: value`".into(),
        FaultKind::Other(words) => format!("Invalid YAML: {}", printable(words)),
    }
}

pub fn repair(text: &str, fault: &Fault) -> Option<Fix> {
    // In other fields, quotes and brackets may be a broken list, and a stray line a broken key.
    let is_prose = matches!(
        fault.place.key.as_str(),
        "description" | "compatibility" | "when_to_use" | "argument-hint" | "prompt"
    );
    let value = fault.value.of(text);
    let is_closed = value.matches(['[', '{']).count() == value.matches([']', '}']).count();
    let (is_safe, title) = match &fault.kind {
        _ if fault.repair.is_empty() => return None,
        FaultKind::TwoKeys(key) | FaultKind::IndentedKey(key) => {
            (false, format!("Start `{key}:` on a line of its own"))
        }
        FaultKind::UnclosedQuote => (false, "Close the quote".into()),
        FaultKind::BadEscape => (false, "Escape the backslashes".into()),
        FaultKind::MissingColon => (false, "Add the colon".into()),
        FaultKind::Tab => (true, "Indent with spaces".into()),
        FaultKind::UnindentedContinuation => {
            (is_prose || value.starts_with(['[', '{']), "Indent the line".into())
        }
        FaultKind::NoSpaceAfterColon => (true, "Write a colon and a space".into()),
        FaultKind::TextAfterQuote => (is_prose, "Quote the value".into()),
        FaultKind::Brackets => (is_prose || is_closed, "Quote the value".into()),
        _ => (true, "Quote the value".into()),
    };
    Some(Fix::new(if is_safe { Safety::Safe } else { Safety::Unsafe }, title, fault.repair.clone()))
}
