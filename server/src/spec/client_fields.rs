//! Frontmatter keys outside the specification that some client acts on.
//! Which client reads which is part of each entry in `clients`.

use std::sync::LazyLock;

use super::shape::Shape::{Any, Bool, Either, Integer, Text};
use super::shape::{Key, Shape, list, map_of, one_of};

const PLATFORMS: &[&str] = &["macos", "linux", "windows"];
const COLORS: &[&str] =
    &["default", "green", "cyan", "blue", "purple", "magenta", "orange", "yellow", "red", "brand"];

pub static CLIENT_FIELDS: LazyLock<Vec<Key>> = LazyLock::new(|| {
    vec![
        Key::optional("when_to_use", Text, "More trigger text, listed after the description."),
        Key::optional(
            "argument-hint",
            Text,
            "A placeholder shown while the slash command is typed.",
        ),
        Key::optional(
            "arguments",
            text_or_list(),
            "Names for the positional arguments, for `$name`.",
        ),
        Key::optional(
            "disable-model-invocation",
            Bool,
            "`true` lets only a person start the skill.",
        ),
        Key::optional("user-invocable", Bool, "`false` lets only the model start the skill."),
        Key::optional(
            "disallowed-tools",
            text_or_list(),
            "Tools to take away while the skill runs.",
        ),
        Key::optional("model", Text, "The model for the rest of the turn, or `inherit`."),
        Key::optional(
            "effort",
            Either(vec![one_of(&["low", "medium", "high", "xhigh", "max"]), Integer]),
            "How hard the model reasons.",
        ),
        Key::optional(
            "context",
            one_of(&["fork", "inline"]),
            "`fork` runs the skill in a subagent, and `inline` in the conversation.",
        ),
        Key::optional("agent", Text, "The type of subagent. Needs `context: fork`."),
        Key::optional("background", Bool, "`false` waits for the subagent. Needs `context: fork`."),
        Key::optional("hooks", map_of(Any), "Hooks that start when the skill is invoked."),
        Key::optional(
            "paths",
            text_or_list(),
            "Globs; the skill is offered around matching files only.",
        ),
        Key::optional("globs", text_or_list(), "The older spelling of `paths`."),
        Key::optional("shell", one_of(&["bash", "powershell"]), "The shell for injected commands."),
        Key::optional("icon", Text, "The icon of the skill's badge."),
        Key::optional("color", one_of(COLORS), "The colour of the skill's badge."),
        Key::optional("alwaysApply", Bool, "`true` turns the skill into a rule that is always on."),
        Key::optional("environments", text_or_list(), "Where the skill is available."),
        Key::optional("disabled-environments", text_or_list(), "Where the skill is not available."),
        Key::optional("homepage", Text, "The address of the skill's web page."),
        Key::optional(
            "command-dispatch",
            one_of(&["tool"]),
            "Sends the command straight to a tool.",
        ),
        Key::optional("command-tool", Text, "The tool that `command-dispatch` calls."),
        Key::optional("command-arg-mode", one_of(&["raw"]), "Passes the arguments on unparsed."),
        Key::optional(
            "platforms",
            Either(vec![one_of(PLATFORMS), list(one_of(PLATFORMS))]),
            "The operating systems on which the skill is offered.",
        ),
        Key::optional("prerequisites", Any, "What must be in place before the skill is used."),
        Key::optional("setup", Any, "How to set the skill up."),
        Key::optional(
            "required_environment_variables",
            Any,
            "Environment variables that it needs.",
        ),
        Key::optional("required_credential_files", Any, "Credential files that it needs."),
        Key::optional("related_skills", Any, "Skills to suggest beside this one."),
    ]
});

fn text_or_list() -> Shape {
    Either(vec![Text, list(Text)])
}

pub fn client_field(name: &str) -> Option<&'static Key> {
    CLIENT_FIELDS.iter().find(|field| field.name == name)
}

pub const MANUAL_ONLY: &str = "disable-model-invocation";
/// Says when to use the skill, as the description does.
pub const TRIGGER_TEXT: &str = "when_to_use";

/// A field that restricts who may invoke a skill, so that losing it must be reported.
pub struct GuardField {
    pub field: &'static str,
    /// The value that switches the guard on.
    pub value: bool,
    pub when_ignored: &'static str,
}

pub static GUARDS: &[GuardField] = &[GuardField {
    field: MANUAL_ONLY,
    value: true,
    when_ignored: "the model can still start the skill by itself",
}];

/// Top-level keys that tools other than the clients read, each with the tool's name.
const TOOL_FIELDS: [(&str, &str); 2] = [("triggers", "OpenHands"), ("requires", TANSTACK_INTENT)];
pub const TANSTACK_INTENT: &str = "TanStack Intent";

pub fn tool_that_reads(key: &str) -> Option<&'static str> {
    TOOL_FIELDS.iter().find(|(field, _)| *field == key).map(|(_, tool)| *tool)
}
