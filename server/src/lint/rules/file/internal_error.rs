use crate::lint::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "internal-error",
    level: Level::Warning,
    aliases: &[],
    summary: "skill-lsp itself failed on this file.",
    explanation: "The file may have faults that were not found. Please report it, with the file. \
                  It cannot be turned off, and `check` exits with status 2.",
    fix: None,
    example: None,
    scope: Scope::InternalError,
};
