use crate::lint::example::Sample;
use crate::lint::rules::prelude::*;
use crate::spec::fields::{SKILL_FILE, is_legal_name};
use crate::text::paths;

const TEXT: &str = "---\nname: waves\ndescription: Reads swell charts.\n---\n";

pub static RULE: Rule = Rule {
    name: "flat-skill-file",
    level: Level::Warning,
    aliases: &[],
    summary: "A Markdown file with a description lies directly in a client's skills folder.",
    explanation: "Clients look only for `NAME/SKILL.md` there, and pass over the file. pi alone \
                  reads such a file, in `.pi/skills`.",
    fix: Some("moves it into a folder of its name (unsafe), unless its links would break."),
    example: Example::new(
        Sample::File(".claude/skills/waves.md", TEXT),
        Sample::File(".claude/skills/waves/SKILL.md", TEXT),
    ),
    scope: Scope::File(&[Role::Flat], check),
};

fn check(context: &Context, out: &mut Findings) {
    let document = context.document;
    let stem = paths::split_extension(paths::file_name(&document.path)).0;
    let name = document.field_text("name").filter(|name| is_legal_name(name)).unwrap_or(stem);
    let (place, folder) = (code(&format!("{name}/{SKILL_FILE}")), document.folder().join(name));
    out.add_on_whole(format!("No client loads this file as a skill; it must be {place}")).fix(
        || {
            let is_link = context.workspace.files.probe(&document.path)?.is_symlink;
            let can_move =
                context.workspace.is_free(&folder) && !is_link && !context.refers_to_a_file();
            can_move.then(|| {
                Fix::moving(
                    format!("Move it to {place}"),
                    document.path.clone(),
                    folder.join(SKILL_FILE),
                )
            })
        },
    );
}
