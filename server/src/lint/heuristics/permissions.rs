//! Whether Claude Code may run a command without asking. A doubt counts as a yes.

use crate::lint::context::Context;
use crate::spec::discovery::SettingsFormat;
use crate::spec::fields::split_tools;
use crate::syntax::data;
use crate::workspace::Skill;

const INTERPRETERS: [&str; 10] =
    ["sh", "bash", "zsh", "python", "python3", "node", "ruby", "uv", "npx", "bun"];

/// What stands in the parentheses of each `Bash(…)` that the skill or its project allows.
pub struct BashRules(Vec<String>);

impl BashRules {
    pub fn of(context: &Context, skill: &Skill) -> Self {
        let own = context.yaml().get("allowed-tools").map(data::of_node).unwrap_or_default();
        let own = Vec::from_iter(data::texts(&own)).join(",");
        let mut tools: Vec<String> = split_tools(&own).into_iter().map(String::from).collect();
        // A plugin is used in other projects, which do not have these settings.
        for installation in context.workspace.installations(skill) {
            for name in ["settings.json", "settings.local.json"] {
                let file = context
                    .workspace
                    .files
                    .document(&installation.project().join(".claude").join(name));
                let settings = data::parse(&file.text, SettingsFormat::Json).unwrap_or_default();
                tools.extend(
                    data::texts(data::at(&settings, "permissions.allow")).map(String::from),
                );
            }
        }
        let pattern = |tool: &String| match tool.strip_prefix("Bash")? {
            "" => Some("*".into()),
            rest => Some(rest.strip_prefix('(')?.trim_end_matches(')').to_string()),
        };
        Self(tools.iter().filter_map(pattern).collect())
    }

    pub fn allow_all(&self) -> bool {
        self.0.iter().any(|pattern| pattern == "*")
    }

    /// Compares only the text before a pattern's first wildcard or variable.
    pub fn may_allow(&self, command: &str) -> bool {
        let start = |text: &str| {
            text.split(['*', ':', '$']).next().unwrap_or_default().replace(['"', '\''], "")
        };
        let command = start(command);
        self.0.iter().map(|pattern| start(pattern)).any(|pattern| {
            command.starts_with(pattern.trim_end())
                || (pattern.contains('/') && pattern.starts_with(&command))
        })
    }
}

/// The first part of a command line, if it runs a script. Which other programs need approval is
/// not known.
pub fn needs_approval(command: &str) -> Option<&str> {
    let part = command.split(['|', ';', '&', '\n', '\r']).next()?.trim_end_matches("2>").trim();
    let mut words = part.split_whitespace();
    let program = words.next()?.trim_matches('"');
    let has_script =
        words.next().is_some_and(|word| !matches!(word, "--version" | "-v" | "-V" | "--help"));
    let is_script =
        program.starts_with("./") || (program.starts_with("${CLAUDE_") && program.contains('/'));
    (is_script || (INTERPRETERS.contains(&program) && has_script)).then_some(part)
}
