use crate::lint::rules::prelude::*;
use crate::syntax::yaml::Node;
use rustc_hash::FxHashMap;

pub static RULE: Rule = Rule {
    name: "eval-duplicate-id",
    level: Level::Error,
    aliases: &[],
    summary: "Two cases, or two questions of one judge, have the same id.",
    explanation: "Results are filed by id. In `evals.json` it is a warning.",
    fix: None,
    example: Example::file(
        super::CASES,
        "skill: tides\ncases:\n  - { id: dover, prompt: High water, status: pinned }\n  - { id: \
         dover, prompt: Low water }\n",
        super::GOOD,
    ),
    scope: Scope::File(&[Role::Cases, Role::Evals], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let cases = super::cases(context);
    let questions = context
        .document
        .evals()
        .judges()
        .into_iter()
        .filter(|_| !cases.is_empty())
        .map(|verify| verify.list("extra_questions"));
    for items in questions.chain([cases]) {
        let mut firsts = FxHashMap::default();
        for (index, item) in items.iter().enumerate() {
            let Some((node, id)) =
                item.get("id").and_then(|node| Some((node, node.text()?.trim())))
            else {
                continue;
            };
            let (first_index, first): (usize, &Node) = *firsts.entry(id).or_insert((index, node));
            if first_index != index {
                let line = context.document.lines().line_of(first.span.start) + 1;
                out.add(node.span, format!("The id {} is already used on line {line}, so the results of the two would be mixed up", code(id))).help("Give each an id of its own")
                    .level(super::level(context))
                    .related(&context.document.path, first.span, "First used here");
            }
        }
    }
}
