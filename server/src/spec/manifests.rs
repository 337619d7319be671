//! The names of plugin and marketplace manifests, and of the folders that hold them.

pub const MARKETPLACE_FILE: &str = "marketplace.json";
pub const PLUGIN_FILE: &str = "plugin.json";
pub const EXTENSION_FILE: &str = "gemini-extension.json";
pub const FILES: [&str; 5] =
    [PLUGIN_FILE, MARKETPLACE_FILE, "api_marketplace.json", EXTENSION_FILE, "openclaw.plugin.json"];

/// Claude Code, Codex, Copilot CLI and the `skills` CLI all read the manifests in this folder.
pub const CLAUDE_PLUGIN_FOLDER: &str = ".claude-plugin";
/// Other folders of manifests, apart from those called `.CLIENT-plugin`.
pub const OTHER_FOLDERS: [&str; 3] = [".github/plugin", ".agents/plugins", ".plugin"];

/// A `plugin.json` whose `$schema` starts with this follows the Agent Plugins specification.
pub const PORTABLE_SCHEMAS: &str = "https://agent-plugins.org/schemas/";
pub const PORTABLE_SCHEMA: &str = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json";

/// Keys whose paths follow a rename, although they name no skills.
pub const OTHER_PATH_KEYS: [&str; 2] = ["agents", "commands"];
/// A plugin's folders of Markdown that may call its skills.
pub const PROMPT_FOLDERS: [&str; 2] = OTHER_PATH_KEYS;
/// The keys of a marketplace's entry that list parts of its plugin.
pub const COMPONENT_KEYS: [&str; 6] =
    ["skills", "commands", "agents", "hooks", "outputStyles", "themes"];
