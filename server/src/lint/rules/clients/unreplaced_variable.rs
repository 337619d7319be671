use crate::document::reference::{Base, Form, Reference, hook_commands};
use crate::lint::heuristics::path_cues::PathCues;
use crate::lint::heuristics::plugins::teaches_plugins;
use crate::lint::rules::prelude::*;
use crate::spec::claude_code::{PLUGIN_ROOT, SKILL_DIR};
use crate::spec::limits::FINDINGS_PER_FILE;
use crate::syntax::substitutions::shell_uses;
use crate::text::paths;
use crate::workspace::Skill;
use crate::workspace::client_folders::Installation;

pub static RULE: Rule = Rule {
    name: "unreplaced-variable",
    level: Level::Warning,
    aliases: &[],
    summary: "Claude Code does not replace a variable for a folder in this form, or in this place.",
    explanation: "In the body only `${CLAUDE_SKILL_DIR}` and `${CLAUDE_PLUGIN_ROOT}` are replaced, \
                  exactly so, and the second only in a plugin. The shell that runs a command has \
                  neither. In a hook, only `CLAUDE_PLUGIN_ROOT` works; outside a plugin it is the \
                  skill's folder there. A form in the body counts only before a path that the skill \
                  or its plugin has.",
    fix: Some("writes the variable that works there (unsafe)."),
    example: Example::body(
        "Run `sh $CLAUDE_SKILL_DIR/scripts/tide.sh`.",
        "Run `sh ${CLAUDE_SKILL_DIR}/scripts/tide.sh`.",
        &[super::TARGET_CLAUDE_CODE, super::SCRIPT],
    ),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let Some(skill) = context.skill.filter(|_| super::may_be_for_claude_code(context)) else {
        return;
    };
    for command in hook_commands(context.yaml()) {
        for span in shell_uses(context.text, command.span, SKILL_DIR)
            .filter(|span| !span.of(context.text).contains(':'))
        {
            let way_down =
                context.resolver.plugin_root().map(|root| paths::relative(root, &skill.root));
            let meant = way_down
                .filter(|path| path != ".")
                .map_or(format!("${{{PLUGIN_ROOT}}}"), |path| format!("${{{PLUGIN_ROOT}}}/{path}"));
            report(
                out,
                span,
                format!(
                    "Claude Code does not set `{SKILL_DIR}` for a hook, so this path starts at `/`"
                ),
                meant,
            );
        }
    }
    let body = Span::new(context.document.body_start(), context.text.len());
    for name in [SKILL_DIR, PLUGIN_ROOT] {
        let exact = format!("${{{name}}}");
        // A line with both forms is most likely about their difference.
        let is_other_form =
            |span: &Span| !context.document.line_at(span.start).of(context.text).contains(&exact);
        let other_forms =
            shell_uses(context.text, body, name).take(FINDINGS_PER_FILE).filter(is_other_form);
        for span in other_forms.filter(|span| leads_to_own_file(context, skill, name, *span)) {
            let message = format!(
                "Claude Code replaces only `{exact}`, and the shell does not have the variable, so {} is not that folder",
                code(span.of(context.text))
            );
            report(out, span, message, exact.clone());
        }
    }
    check_outside_plugin(context, skill, out);
}

fn report(out: &mut FindingSink, span: Span, message: String, meant: String) {
    // Other characters would need quotes, for the shell or for YAML.
    let is_plain = meant.chars().all(|c| c.is_alphanumeric() || "${}/._-".contains(c));
    out.add(span, message).help(format!("Write {}", code(&meant))).fix(|| {
        is_plain.then(|| {
            Fix::unsafe_edit(format!("Change to {}", code(&meant)), Edit::replace(span, meant))
        })
    });
}

/// Whether the skill uses the variable for itself, and does not merely show it or set it.
fn leads_to_own_file(context: &Context, skill: &Skill, name: &str, variable: Span) -> bool {
    let base = if name == SKILL_DIR { Some(&*skill.root) } else { context.resolver.plugin_root() };
    let rest =
        context.text[variable.end..].trim_start_matches('"').strip_prefix('/').unwrap_or_default();
    let path = rest
        .split(|c: char| !c.is_alphanumeric() && !"/._-".contains(c))
        .next()
        .unwrap_or_default();
    let path = path.trim_end_matches('.');
    !path.is_empty()
        && base.is_some_and(|base| context.resolver.follow(base, path).target().is_some())
        && !context.text.contains(&format!("{name}="))
}

/// Only a skill in a client's folder is known to be in no plugin.
fn check_outside_plugin(context: &Context, skill: &Skill, out: &mut FindingSink) {
    let is_use = |reference: &Reference| {
        reference.base == Base::Plugin
            && reference.form != Form::Hook
            && reference.span.of(context.text).contains(PLUGIN_ROOT)
    };
    let mut uses = context
        .references()
        .map(|(reference, _)| reference)
        .filter(|reference| is_use(reference))
        .peekable();
    if uses.peek().is_none()
        || context.resolver.plugin_root().is_some()
        || Installation::at(context.workspace, skill).is_none()
        || teaches_plugins(context)
    {
        return;
    }
    for reference in uses {
        let variable = Span::new(reference.span.start, reference.path.start - 1);
        let is_own = context.resolver.resolve_nearby(reference).target().is_some();
        if !is_own
            && (reference.form == Form::OtherBlock
                || PathCues::of(context.text, reference).is_example())
        {
            continue;
        }
        let meant = format!("${{{SKILL_DIR}}}");
        out.add(
            variable,
            format!("This skill is in no plugin, so Claude Code does not replace `{PLUGIN_ROOT}`"),
        )
        .help(format!("Write the path from `{meant}`"))
        .fix(|| {
            is_own.then(|| {
                Fix::unsafe_edit(format!("Change to `{meant}`"), Edit::replace(variable, &meant))
            })
        });
    }
}
