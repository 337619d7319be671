use super::readers::KeyReaders;
use crate::lint::edits::set_text;
use crate::lint::rules::prelude::*;
use crate::spec::fields::split_tools;
use crate::spec::shape::Shape;
use crate::syntax::yaml::Node;

pub static RULE: Rule = Rule {
    name: "allowed-tools-form",
    level: Level::Hint,
    aliases: &[],
    summary: "`allowed-tools` is a list, or is separated by commas.",
    explanation: "The specification asks for one string with spaces between the tools. Claude \
                  Code takes every form.",
    fix: Some("joins the tools with spaces (unsafe)."),
    example: Example::fields(
        "allowed-tools: Read, Bash(git add *)",
        "allowed-tools: Read Bash(git add *)",
    ),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let Some(entry) = context.yaml().entry("allowed-tools") else { return };
    let declared =
        context.settings.house_schema().and_then(|schema| schema.key_at(&["allowed-tools"]));
    if entry.value.is_list() && declared.is_some_and(|key| matches!(key.shape, Shape::List(_))) {
        return;
    }
    let (form, parts) = match entry.value.string() {
        Some(text) => ("separated by commas", vec![text]),
        None => (
            "a list",
            entry.value.items().iter().map(Node::text).collect::<Option<_>>().unwrap_or_default(),
        ),
    };
    let tools: Vec<&str> = parts.iter().flat_map(|part| split_tools(part)).collect();
    let commas = |texts: &[&str]| texts.iter().map(|text| text.matches(',').count()).sum::<usize>();
    if tools.is_empty() || (!entry.value.is_list() && commas(&parts) == commas(&tools)) {
        return;
    }
    out.add(
        entry.report_span(),
        format!("`allowed-tools` is {form}. Claude Code accepts that, but the specification asks for one string with spaces between the tools"),
    )
    .fix(|| {
        let joined = tools.join(" ");
        // `Read, Web Search` has two items, and would get three.
        let separators = commas(&parts) - commas(&tools);
        let keeps_tools = split_tools(&joined) == tools && tools.len() <= parts.len() + separators;
        let is_plain =
            entry.value.descendants().iter().all(|node| !node.has_properties && !node.is_alias());
        (keeps_tools && is_plain).then(|| {
            let edits = set_text(context, entry, &joined);
            KeyReaders::guard(
                context,
                entry,
                Fix::new(Applicability::Unsafe, "Join the tools with spaces", edits),
            )
        })
    });
}
