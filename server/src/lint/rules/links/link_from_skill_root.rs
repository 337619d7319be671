use super::repairs;
use crate::document::reference::Base;
use crate::lint::example::Sample;
use crate::lint::heuristics::file_names::is_template_path;
use crate::lint::rules::prelude::*;
use crate::text::paths;
use crate::workspace::resolve::Resolution;

const PORTS: &str = "skills/tides/references/ports.md";

pub static RULE: Rule = Rule {
    name: "link-from-skill-root",
    level: Level::Info,
    aliases: &[],
    summary: "A link in a subfolder's file is written from the skill's folder.",
    explanation: "An agent may find the file, but GitHub and editors start a link from its own file, \
                  so for them it is dead. A path in backticks is left alone.",
    fix: Some("writes the link from its own file (unsafe)."),
    example: Some(Example {
        bad: Sample::File(PORTS, "See [the tables](references/tables.md).\n"),
        good: Sample::File(PORTS, "See [the tables](tables.md).\n"),
        other_files: &[
            (
                "skills/tides/SKILL.md",
                "---\nname: tides\ndescription: Reads tide tables.\n---\nRead `references/ports.md`.\n",
            ),
            super::TABLES,
        ],
    }),
    scope: Scope::File(&[Role::Bundled], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let folder = context.document.folder();
    for (reference, resolution) in context.references() {
        let Resolution::Found(target) = resolution else { continue };
        if !reference.is_link()
            || reference.base != Base::Relative
            || target.base == folder
            || is_template_path(context.path_in_skill())
        {
            continue;
        }
        let (written, meant) =
            (reference.decoded(context.text), paths::relative(folder, &target.path));
        let message = format!(
            "GitHub and editors start a link from the file that it is in, so there {} leads nowhere",
            code(&written)
        );
        out.add(reference.path, message)
            .help(format!("Write {}", code(&meant)))
            .fix(|| Some(repairs::use_path(context, reference, &meant)));
    }
}
