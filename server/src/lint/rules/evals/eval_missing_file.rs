use crate::lint::heuristics::path_suggestion::suggest_path;
use crate::lint::rules::links::repairs;
use crate::lint::rules::prelude::*;
use crate::spec::skill_gate::{GOLDENS_FOLDER, TRUE_TEXTS};
use crate::syntax::paths::{has_known_extension, has_placeholder};
use crate::syntax::yaml::Node;
use crate::syntax::yaml::scalar::ScalarType;
use crate::text::words::did_you_mean;
use crate::workspace::resolve::Resolution;

pub static RULE: Rule = Rule {
    name: "eval-missing-file",
    level: Level::Error,
    aliases: &[],
    summary: "A fixture or a golden is missing, or a golden is not under `evals/goldens/`.",
    explanation: "A fixture must exist, for drafts too. A golden must exist if its case is \
                  pinned, should trigger and is not `output_optional`. `needs_upload` exempts a \
                  case from both. A missing input of `evals.json` is a warning.",
    fix: Some(
        "points at the file with the nearest name (unsafe). An editor also offers to create the file.",
    ),
    example: Example::file(
        super::CASES,
        "skill: tides\ncases:\n  - id: dover\n    prompt: When is high water?\n    status: \
         pinned\n    golden: { output_path: out.txt, path: evals/goldens/dover.txt }\n",
        super::GOOD,
    ),
    scope: Scope::File(&[Role::Cases, Role::Evals], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    for case in super::cases(context) {
        match context.file.role {
            Role::Cases => check_case(context, case, out),
            _ => case.list("files").iter().for_each(|file| check_input(context, file, out)),
        }
    }
}

fn check_case(context: &Context, case: &Node, out: &mut FindingSink) {
    let input = case.get("input");
    let is_uploaded = input.and_then(|input| input.get("needs_upload")).is_some_and(is_true);
    let fixtures = input
        .map_or(&[][..], |input| input.list("files"))
        .iter()
        .filter_map(|file| file.get("src"));
    for (node, path) in fixtures.filter_map(|node| Some((node, node.string()?))) {
        if !is_uploaded && !is_file(context, path) {
            report_missing(context, node, "fixture", out);
        }
    }
    let Some((node, path)) = case
        .get("golden")
        .and_then(|golden| golden.get("path"))
        .and_then(|node| Some((node, node.string()?)))
    else {
        return;
    };
    let normal = path.replace('\\', "/");
    let normal = normal.trim_start_matches('/');
    let is_compared = case.get("status").and_then(Node::text) == Some("pinned")
        && case.get("should_trigger").is_none_or(is_true)
        && !case.get("output_optional").is_some_and(is_optional);
    if !normal.starts_with(GOLDENS_FOLDER) || normal.split('/').any(|part| part == "..") {
        out.add(
            node.span,
            format!(
                "The expected output must be under `{GOLDENS_FOLDER}`, with no `..` in its path"
            ),
        );
    } else if is_compared && !is_uploaded && !is_file(context, normal) {
        report_missing(context, node, "expected output", out);
    }
}

/// Authors write these paths from the skill, from `evals/`, and from `evals/files/`.
fn check_input(context: &Context, node: &Node, out: &mut FindingSink) {
    let is_path = |path: &&str| {
        has_known_extension(path)
            && !has_placeholder(path)
            && !path.contains(':')
            && !path.starts_with(['/', '~'])
    };
    let Some(path) = node.string().filter(is_path) else { return };
    let is_found = ["", "evals/", "evals/files/"]
        .iter()
        .any(|folder| is_file(context, &format!("{folder}{path}")));
    let is_above = || {
        context.reference_in(node.span).is_some_and(|reference| {
            context.resolver.resolve_from_ancestors(reference).target().is_some()
        })
    };
    if !is_found && !is_above() && !context.settings.ignores_reference(path) {
        report_missing(context, node, "input", out);
    }
}

fn is_file(context: &Context, path: &str) -> bool {
    match context.skill.map(|skill| context.resolver.follow(&skill.root, path)) {
        Some(Resolution::Found(target)) => !target.is_folder && !path.starts_with('/'),
        Some(Resolution::Missing | Resolution::Miscased(..)) => false,
        Some(Resolution::Unknown) | None => true,
    }
}

fn report_missing(context: &Context, node: &Node, what: &str, out: &mut FindingSink) {
    let reference = context.reference_in(node.span);
    let meant = reference.and_then(|reference| suggest_path(context, reference));
    let path = code(node.text().unwrap_or_default());
    out.add(
        node.span,
        format!(
            "The {what} {path} does not exist, so this eval cannot run{}",
            did_you_mean(meant.as_deref())
        ),
    )
    .level(super::level(context))
    .fix(|| Some(repairs::use_path(context, reference?, &meant?)))
    .manual_fixes(|| repairs::create_file(context, reference?));
}

fn is_true(node: &Node) -> bool {
    node.lenient_bool().unwrap_or(matches!(node.text(), Some("y" | "Y" | "t")))
}

fn is_optional(node: &Node) -> bool {
    match node.kind() {
        Some(ScalarType::Text) => node
            .text()
            .is_some_and(|text| TRUE_TEXTS.contains(&text.trim().to_lowercase().as_str())),
        _ => is_true(node),
    }
}
