use crate::compat::Verdict;
use crate::lint::edits::{fold_trigger_text, move_under_metadata};
use crate::lint::keys::KeyKind;
use crate::lint::levels;
use crate::lint::rules::fields::metadata_value::non_strings;
use crate::lint::rules::prelude::*;
use crate::spec::clients::labels;
use crate::spec::clients::{metadata_readers, readers};

pub static RULE: Rule = Rule {
    name: "client-field",
    level: Level::Hint,
    aliases: &["skill-optional-fields"],
    summary: "A key is outside the specification, but some clients act on it.",
    explanation: "The message says who reads, ignores and rejects it. It is silent where every \
                  target reads the key, an info if one does not, and an error in strict mode.",
    fix: Some(
        "an editor offers the move under `metadata`. `--fix` never makes it, since it switches \
         the field off. Where a target ignores `when_to_use`, its text joins the description \
         (unsafe).",
    ),
    example: Example::fields("argument-hint: a port", "metadata:\n  argument-hint: a port"),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    // With targets, a finding means that one of them does not read the key.
    let level = if context.settings.targets().is_empty() { Level::Hint } else { Level::Info };
    let of_clients = context.keys().filter(|(_, kind)| matches!(kind, KeyKind::Client(_)));
    for (entry, _) in of_clients.filter(|(entry, _)| !context.settings.knows_field(&entry.key)) {
        let readers = readers(&entry.key);
        out.add(entry.key_span, describe(context, &entry.key, &readers))
            .level(level)
            .help(if context.is_refused_by_a_target(&entry.key) {
                "Remove the field, or let `skill-lsp pack` leave it out of the upload"
            } else {
                "If that is fine, list the field under `allowed-fields` in skill-lsp.toml"
            })
            .fails_strict()
            .strict_only_if(
                covers_all_targets(context, &readers) || is_lost_guard(context, entry.key_span),
            )
            .cause(Cause::ExtraField)
            .fix(|| fold_trigger_text(context, entry.key_span))
            .manual_fixes(|| {
                let fix = move_under_metadata(context, entry)?;
                Some(fix.manual_because("the field stops working"))
            });
    }
    for entry in non_strings(context) {
        let readers = metadata_readers(&entry.key);
        if !readers.is_empty() {
            let message = describe(context, &format!("metadata.{}", entry.key), &readers);
            out.add(
                entry.key_span,
                message + ". The specification allows only strings under `metadata`",
            )
            .aliases(&[])
            .level(level)
            .fails_strict()
            .strict_only_if(covers_all_targets(context, &readers));
        }
    }
}

fn covers_all_targets(context: &Context, readers: &[&str]) -> bool {
    let targets = context.settings.targets();
    !targets.is_empty() && targets.iter().all(|target| readers.contains(&target.id))
}

/// Whether `client-degrades` reports this key with more detail. It does not if a target rejects the
/// key.
fn is_lost_guard(context: &Context, key: Span) -> bool {
    let reasons = || {
        let clients = context.client_issues().all().iter().flat_map(|issue| &issue.clients);
        clients
            .filter(|(_, is_target, reason)| *is_target && reason.span == key)
            .map(|(.., reason)| reason)
    };
    !levels::is_off(&super::client_degrades::RULE, context.settings)
        && reasons().any(|reason| reason.cause == Cause::LostGuard)
        && reasons().all(|reason| reason.verdict != Verdict::Rejected)
}

fn describe(context: &Context, key: &str, readers: &[&str]) -> String {
    let targets = context.settings.targets().iter().filter(|target| !target.only_validates);
    let ignoring: Vec<&str> =
        targets.map(|target| target.id).filter(|id| !readers.contains(id)).collect();
    let ignoring = if ignoring.is_empty() { "other clients".into() } else { labels(&ignoring) };
    format!(
        "{} is not in the Agent Skills specification. It works in {}, and does nothing in {ignoring}",
        code(key),
        labels(readers)
    )
}
