use crate::lint::rules::prelude::*;
use crate::text::paths;

pub static RULE: Rule = Rule {
    name: "dead-link",
    level: Level::Warning,
    aliases: &[],
    summary: "A symlink in a client's skills folder leads nowhere, or was checked out as text.",
    explanation: "The client passes over it, so a skill that was moved or renamed is gone there.",
    fix: None,
    example: None,
    scope: Scope::Workspace(check),
};

pub const TEXT_LINK_HELP: &str =
    "Run `git config core.symlinks true` and check the file out again, or replace it with a copy";

fn check(context: &FolderContext, out: &mut FindingSink) {
    if context.workspace.files.is_dangling(context.path) {
        let name = code(paths::file_name(context.path));
        out.add_at_start(format!(
            "The symlink {name} leads nowhere, so no client finds a skill here"
        ))
        .help("Point it at the skill's folder, or remove it");
    } else if let Some(target) = context
        .workspace
        .is_file(context.path)
        .then(|| context.workspace.text_link_target(context.path))
        .flatten()
    {
        out.add_at_start(text_link_message(&target) + ", so no client finds a skill here")
            .help(TEXT_LINK_HELP);
    }
}

pub fn text_link_message(target: &str) -> String {
    format!(
        "This should be a symlink to {}, but it is a text file that holds only that path",
        code(target)
    )
}
