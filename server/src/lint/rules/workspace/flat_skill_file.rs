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

fn check(context: &Context, out: &mut FindingSink) {
    let document = context.document;
    let stem = paths::split_extension(paths::file_name(&document.path)).0;
    let name = document.field_text("name").filter(|name| is_legal_name(name)).unwrap_or(stem);
    let location = code(&format!("{name}/{SKILL_FILE}"));
    out.add_at_start("Clients skip this file, since a skill needs a folder of its own")
        .help(format!("Move it to {location}"))
        .fix(|| move_into_folder(context, name));
}

/// Makes the file the SKILL.md of a new folder beside it, unless its links would break.
pub fn move_into_folder(context: &Context, name: &str) -> Option<Fix> {
    let (file, folder) = (&context.document.path, context.document.folder().join(name));
    let is_link = context.workspace.files.probe(file)?.is_symlink;
    if is_link || !context.workspace.is_free(&folder) || context.refers_to_a_file() {
        return None;
    }
    let title = format!("Move it to {}", code(&format!("{name}/{SKILL_FILE}")));
    Some(Fix::rename_path(title, file.clone(), folder.join(SKILL_FILE)))
}
