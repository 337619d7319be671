use crate::document::shape_check::{self, Coercion, MismatchKind};
use crate::lint::heuristics::path_suggestion::suggest_path;
use crate::lint::rules::frontmatter::yaml_syntax;
use crate::lint::rules::links::repairs;
use crate::lint::rules::prelude::*;
use crate::spec::openai_yaml::OPENAI_FILE;
use crate::spec::shape::Shape;
use crate::syntax::yaml::Node;
use crate::syntax::yaml::scalar::quote;
use crate::workspace::resolve::Resolution;

pub static RULE: Rule = Rule {
    name: "invalid-openai-yaml",
    level: Level::Warning,
    aliases: &[],
    summary: "Codex discards all or part of `agents/openai.yaml`.",
    explanation: "One syntax error, wrong type or unknown product discards the whole file, policy \
                  included. An overlong text, a malformed colour, or an icon that is missing or \
                  not under `assets/` loses only that field.",
    fix: Some("quotes a value, or uses the nearest key, value or file (unsafe)."),
    example: Example::file(
        "skills/tides/agents/openai.yaml",
        "policy:\n  allow_implicit_invocation: no\n",
        "policy:\n  allow_implicit_invocation: false\n",
    ),
    scope: Scope::File(&[Role::OpenAi], check),
};

const DISCARDED: &str = ". Codex ignores the whole file until that is fixed";

fn check(context: &Context, out: &mut FindingSink) {
    let yaml = context.yaml();
    for error in &yaml.errors {
        yaml_syntax::report(context.text, error, DISCARDED, out);
    }
    for (later, _) in yaml.duplicates() {
        out.add(later.key_span, format!("{} is set twice{DISCARDED}", code(&later.key)));
    }
    let Some(root) = &yaml.root else { return };
    for mismatch in
        shape_check::check(context.text, root, &OPENAI_FILE, "The file", root.span, Coercion::Serde)
    {
        let consequence = match mismatch.kind {
            MismatchKind::UnknownKey(false) => continue,
            MismatchKind::UnknownKey(true) => "",
            _ => DISCARDED,
        };
        out.add(mismatch.span, format!("{}{consequence}", mismatch.message))
            .fix(|| Fix::from_mismatch(&mismatch));
    }
    lengths(root, &OPENAI_FILE, out);
    colour(context, root, out);
    icons(context, out);
    for tool in root.get("dependencies").map_or(&[][..], |dependencies| dependencies.list("tools"))
    {
        let absent =
            ["type", "value"].into_iter().find(|key| tool.get(key).is_none_or(Node::is_null));
        if let Some((key, first)) = absent.zip(tool.entries().first()) {
            out.add(first.key_span, format!("This tool has no `{key}`, so Codex drops it"))
                .help("Add it");
        }
    }
}

fn lengths(node: &Node, shape: &Shape, out: &mut FindingSink) {
    for item in node.items().iter().filter(|item| !item.is_alias()) {
        lengths(item, shape, out);
    }
    for (entry, key) in
        node.entries().iter().filter_map(|entry| Some((entry, shape.key(&entry.key)?)))
    {
        match entry.value.text().map(|text| text.trim().chars().count()).zip(key.limit) {
            Some((length, limit)) if length > limit => {
                out.add(
                    entry.report_span(),
                    format!(
                        "`{}` has {length} characters, and Codex ignores it if it has over {limit}",
                        key.name
                    ),
                )
                .help("Shorten it");
            }
            _ if entry.value.is_alias() => {}
            _ => lengths(&entry.value, &key.shape, out),
        }
    }
}

fn colour(context: &Context, root: &Node, out: &mut FindingSink) {
    let Some(entry) = root.get("interface").and_then(|interface| interface.entry("brand_color"))
    else {
        return;
    };
    let is_colour = |text: &str| {
        text.strip_prefix('#')
            .is_some_and(|hex| hex.len() == 6 && hex.chars().all(|c| c.is_ascii_hexdigit()))
    };
    if let Some(tail) =
        context.yaml().accidental_comment(context.text, entry).filter(|_| entry.value.is_null())
    {
        out.add(tail, "YAML reads this colour as a comment, so Codex gets none")
            .help("Put it in quotes")
            .fix(|| {
                is_colour(tail.of(context.text)).then(|| {
                    Fix::unsafe_edit(
                        "Quote the value",
                        Edit::replace(tail, quote(tail.of(context.text))),
                    )
                })
            });
    } else if entry.value.text().is_some_and(|text| !is_colour(text.trim())) {
        out.add(
            entry.report_span(),
            "`brand_color` must have the form `\"#RRGGBB\"`, or Codex drops it",
        );
    }
}

fn icons(context: &Context, out: &mut FindingSink) {
    for (reference, resolution) in context.references() {
        let path = reference.path.of(context.text);
        let is_in_plugin = path.starts_with("../")
            && path.contains("/assets/")
            && context.resolver.plugin_root().is_some();
        if !path.trim_start_matches("./").starts_with("assets/") && !is_in_plugin {
            out.add(
                reference.path,
                "An icon must be under the skill's `assets/`, or Codex drops it",
            );
        } else if matches!(resolution, Resolution::Missing | Resolution::Miscased(..)) {
            let meant = suggest_path(context, reference);
            let advice = repairs::advice(context, reference, meant.as_deref());
            out.add(
                reference.path,
                format!("The icon {} does not exist, so Codex shows none{advice}", code(path)),
            )
            .fix(|| Some(repairs::use_path(context, reference, &meant?)));
        }
    }
}
