//! Plugin and marketplace manifests, and what clients do about a faulty path in one.

pub const MARKETPLACE_FILE: &str = "marketplace.json";
pub const PLUGIN_FILE: &str = "plugin.json";
pub const FILES: [&str; 3] = [PLUGIN_FILE, MARKETPLACE_FILE, "openclaw.plugin.json"];

/// Claude Code, Codex, Copilot CLI and the `skills` CLI all read the manifests in this folder.
pub const CLAUDE_PLUGIN_FOLDER: &str = ".claude-plugin";
/// Other folders of manifests, apart from those called `.CLIENT-plugin`.
pub const NESTED_FOLDERS: [&str; 2] = [".github/plugin", ".agents/plugins"];

/// Keys whose paths follow a rename, although they name no skills.
pub const OTHER_PATH_KEYS: [&str; 2] = ["agents", "commands"];
/// A plugin's folders of Markdown that may call its skills.
pub const PROMPT_FOLDERS: [&str; 2] = OTHER_PATH_KEYS;

/// What clients do about a faulty path, as a clause. Known only for the manifests in
/// `CLAUDE_PLUGIN_FOLDER`.
pub struct Consequence {
    pub in_plugin: &'static str,
    pub in_marketplace: &'static str,
}

pub const DEAD_SOURCE: &str = "Claude Code, Codex and Copilot CLI fail to install the plugin, and the `skills` CLI says nothing";
const SILENT: &str = "clients skip this entry without a word, and install the others";
pub const STALE_AMONG_GOOD: Consequence = Consequence { in_plugin: SILENT, in_marketplace: SILENT };
pub const NO_GOOD_PATH: Consequence = Consequence {
    in_plugin: "Codex and Copilot CLI load no skill, and Claude Code loads only those in `skills/`",
    in_marketplace: "the entry adds no skill, and no client says so",
};
const NO_PREFIX: &str =
    "Claude Code fails to install the plugin, and Codex falls back to `skills/`";
pub const WITHOUT_PREFIX: Consequence =
    Consequence { in_plugin: NO_PREFIX, in_marketplace: NO_PREFIX };
pub const LEAVES_PLUGIN: Consequence = Consequence {
    in_plugin: "Claude Code ignores it, Codex falls back to `skills/`, and Copilot CLI loads no skill",
    in_marketplace: "Claude Code ignores it, and Codex falls back to `skills/`",
};
