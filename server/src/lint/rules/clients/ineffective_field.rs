use rustc_hash::FxHashSet;

use crate::lint::example::Sample;
use crate::lint::rules::prelude::*;
use crate::spec::claude_code::HOOK_EVENTS;
use crate::syntax::yaml::Entry;
use crate::text::lines::{line_at, line_ending};
use crate::text::typos::{edit_distance, letters};
use crate::text::words::did_you_mean;

pub static RULE: Rule = Rule {
    name: "ineffective-field",
    level: Level::Warning,
    aliases: &[],
    summary: "A client's field does nothing as it is written.",
    explanation: "`agent` and `background` need `context: fork`, and a hook needs an event that \
                  Claude Code knows. Without a target it is info, since other tools use these \
                  keys too. So is an event that may be newer than our list.",
    fix: Some("uses the event that was meant (unsafe). An editor offers to add `context: fork`."),
    example: Some(Example {
        bad: Sample::Fields("agent: Explore"),
        good: Sample::Fields("context: fork\nagent: Explore"),
        other_files: &[super::TARGET_CLAUDE_CODE],
    }),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let level = || if context.settings.targets().is_empty() { Level::Info } else { Level::Warning };
    // `client-field-value` reports any value of `context` other than `fork`.
    if context.yaml().entry("context").is_none() {
        let fields = ["agent", "background"].map(|key| super::field_in_use(context, key));
        for entry in fields.into_iter().flatten().filter(|entry| entry.value.text().is_some()) {
            out.add(
                entry.key_span,
                format!(
                    "Claude Code ignores `{}` unless the skill also has `context: fork`",
                    entry.key
                ),
            )
            .help("Add that line, or remove this one")
            .level(level())
            .manual_fixes(|| add_fork(context, entry));
        }
    }
    let hooks = super::field_in_use(context, "hooks").filter(|hooks| !hooks.value.is_alias());
    let events = hooks.map_or(&[][..], |hooks| hooks.value.entries());
    let mut present: FxHashSet<&str> = events.iter().map(|event| event.key.as_str()).collect();
    for event in events {
        if HOOK_EVENTS.contains(&event.key.as_str()) || event.key == "<<" {
            continue;
        }
        let written = letters(&event.key);
        let distance_to =
            |known: &str| edit_distance(&written, &letters(known), known.len() / 8 + 1);
        let meant = HOOK_EVENTS
            .iter()
            .filter_map(|known| Some((distance_to(known)?, *known)))
            .min()
            .map(|(_, known)| known);
        let may_be_new = event.key.starts_with(char::is_uppercase) && event.value.is_list();
        let message = format!(
            "Claude Code has no hook event {}, so this hook never runs{}",
            code(&event.key),
            did_you_mean(meant)
        );
        let free = meant.filter(|meant| present.insert(meant));
        out.add(event.key_span, message)
            .level(if meant.is_some() && event.value.is_list() {
                Level::Warning
            } else if may_be_new {
                Level::Info
            } else {
                level()
            })
            .fix(|| {
                Some(Fix::unsafe_edit(
                    format!("Change to `{}`", free?),
                    Edit::replace(event.key_span, free?),
                ))
            });
    }
}

fn add_fork(context: &Context, entry: &Entry) -> Option<Fix> {
    let line = line_at(context.text, entry.key_span.start);
    let added = format!("{}context: fork{}", line.indentation(), line_ending(context.text));
    let is_block = !context.yaml().root.as_ref()?.is_flow();
    is_block
        .then(|| Fix::unsafe_edit("Add `context: fork`", Edit::insert(line.start, added)).manual())
}
