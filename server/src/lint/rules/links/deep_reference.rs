use crate::lint::rules::prelude::*;
use crate::text::paths;
use rustc_hash::FxHashSet;

pub static RULE: Rule = Rule {
    name: "deep-reference",
    level: Level::Off,
    aliases: &[],
    summary: "SKILL.md reaches a Markdown file only through another one.",
    explanation: "Agents often stop after one step, so the specification asks for references one \
                  level deep. The finding is on the link in the file between the two. It is off \
                  by default, since most such files are meant to be optional.",
    fix: None,
    example: Example::body(
        "Read `references/ports.md`.",
        "Read `references/ports.md` and `references/tables.md`.",
        &[("skills/tides/references/ports.md", "See [the tables](tables.md).\n"), super::TABLES],
    ),
    scope: Scope::File(&[Role::Bundled], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let Some(skill) = context.skill else { return };
    let (graph, own) = (context.graph, &context.document.path);
    let mut seen = FxHashSet::default();
    for (reference, resolution) in context.references() {
        let Some(path) =
            resolution.target().filter(|target| !target.is_folder).map(|target| &target.path)
        else {
            continue;
        };
        // A bare `README.md` in prose is seldom the skill's own file.
        let is_pointer = reference.is_link() || reference.path.of(context.text).contains('/');
        let is_deep = is_pointer
            && path != own
            && paths::is_markdown(path)
            && skill.contains(path)
            && !graph.is_direct(context.workspace, skill, path);
        if is_deep && seen.insert(path) && graph.is_reached(context.workspace, skill, own) {
            let message = format!(
                "Only another file leads to {}, so an agent may never get to it",
                code(&paths::relative(&skill.root, path))
            );
            out.add(reference.path, message).help("Link to it from SKILL.md too");
        }
    }
}
