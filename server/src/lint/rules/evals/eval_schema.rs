use crate::document::shape_check::{self, Coercion, Mismatch, MismatchFix, MismatchKind};
use crate::lint::rules::frontmatter::yaml_syntax;
use crate::lint::rules::prelude::*;
use crate::syntax::json;
use crate::syntax::yaml::Node;
use crate::text::typos;

pub static RULE: Rule = Rule {
    name: "eval-schema",
    level: Level::Error,
    aliases: &[],
    summary: "An eval file does not parse, lacks a required key, or has a wrong type or value.",
    explanation: "Skill Gate refuses such a `cases.yaml`. It ignores unknown keys, so only a near \
                  miss of a known one is reported, as a warning. All findings in `evals.json` are \
                  warnings. Files of other tools that share these names are left alone.",
    fix: Some("quotes a value, or uses the nearest key or value (unsafe)."),
    example: Example::file(
        super::CASES,
        "skill: tides\ncases:\n  - id: dover\n    prompt: When is high water?\n    status: pined\n",
        super::GOOD,
    ),
    scope: Scope::File(&[Role::Cases, Role::Evals], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let Some(shape) = context.document.format.shape().filter(|_| context.document.is_recognized())
    else {
        return;
    };
    let is_json = context.file.role == Role::Evals;
    if is_json && let Some((span, message)) = json::first_error(context.text) {
        out.add(span, message).level(Level::Warning);
        return;
    }
    for error in context.yaml().errors.iter().filter(|_| !is_json) {
        yaml_syntax::report(context.text, error, "", out);
    }
    let Some(root) = &context.yaml().root else { return };
    let coercion = if is_json { Coercion::Exact } else { Coercion::Pydantic };
    let top = root.entries().first().map_or(context.document.first_line(), |entry| entry.key_span);
    for mismatch in shape_check::check(context.text, root, shape, "The file", top, coercion) {
        let level = match mismatch.kind {
            MismatchKind::UnknownKey(true) if !is_json || is_misspelled(context, &mismatch) => {
                Level::Warning
            }
            MismatchKind::UnknownKey(_) => continue,
            _ => super::level(context),
        };
        let message = if is_json {
            mismatch.message.replace("YAML reads this as", "this is")
        } else {
            mismatch.message.clone()
        };
        out.add(mismatch.span, message).level(level).fix(|| match &mismatch.repair {
            Some(MismatchFix::Use(word)) if is_json => Some(Fix::unsafe_edit(
                format!("Change to `{word}`"),
                Edit::replace(mismatch.span, format!("\"{word}\"")),
            )),
            _ => Fix::from_mismatch(&mismatch),
        });
    }
    for question in context
        .document
        .evals()
        .judges()
        .into_iter()
        .flat_map(|verify| verify.list("extra_questions"))
    {
        too_few_answers(question, out);
    }
}

/// Authors add keys of their own to `evals.json`, so only an obvious typo counts.
fn is_misspelled(context: &Context, mismatch: &Mismatch) -> bool {
    let written = mismatch.span.of(context.text).trim_matches('"');
    matches!(&mismatch.repair, Some(MismatchFix::Use(meant)) if typos::is_typo_of(written, meant))
}

/// Skill Gate loads such a pack, and fails when it runs.
fn too_few_answers(question: &Node, out: &mut FindingSink) {
    let Some(kind) = question.entry("type") else { return };
    let key = match kind.value.text() {
        Some("choice") if question.list("choices").len() < 2 => "choices",
        Some("score") if question.list("levels").len() == 1 => "levels",
        _ => return,
    };
    let span = question.entry(key).map_or(kind.report_span(), |entry| entry.key_span);
    out.add(
        span,
        format!(
            "This question needs at least two `{key}`, or Skill Gate fails when it runs the case"
        ),
    )
    .level(Level::Warning);
}
