use crate::lint::rules::prelude::*;
use crate::text::paths;

pub static RULE: Rule = Rule {
    name: "dead-link",
    level: Level::Warning,
    aliases: &[],
    summary: "A symlink in a client's skills folder leads nowhere.",
    explanation: "The client passes over it, so a skill that was moved or renamed is gone there.",
    fix: None,
    example: None,
    scope: Scope::Workspace(check),
};

fn check(context: &FolderContext, out: &mut FindingSink) {
    if context.workspace.files.is_dangling(context.path) {
        let name = code(paths::file_name(context.path));
        out.add_at_start(format!(
            "The symlink {name} leads nowhere, so no client finds a skill here"
        ));
    }
}
