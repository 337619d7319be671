//! How each client treats plugins, as data. It was seen in runs of the clients on Linux.

use super::discovery::RootBase::{Cwd, CwdAndAncestors, Home};
use super::discovery::{DIRECT_CHILDREN, RootFile, SCAN, ScanRules, SymlinkPolicy};
use super::manifests::{EXTENSION_FILE, MARKETPLACE_FILE, PLUGIN_FILE};
use super::outcome::{Outcome, limit};
use super::plugins::Reading::{IfPortable, NameAndVersion, Whole};
use super::plugins::{
    EntryFaults, EntryUse, InstalledSymlinks, PluginCommands, PluginRules, PluginStore,
    PortableRules, SkillsKey, SourceSyntax,
};
use crate::text::ColumnUnit::Bytes;

const CLAUDE_MARKETPLACE: &str = ".claude-plugin/marketplace.json";
const CLAUDE_MANIFEST: &str = ".claude-plugin/plugin.json";

const MANAGED_CLAUDE_SETTINGS: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode/managed-settings.json"
} else if cfg!(windows) {
    "C:/Program Files/ClaudeCode/managed-settings.json"
} else {
    "/etc/claude-code/managed-settings.json"
};

pub static CLAUDE_CODE: PluginRules = PluginRules {
    marketplaces: &[CLAUDE_MARKETPLACE],
    manifests: &[(CLAUDE_MANIFEST, Whole), (PLUGIN_FILE, NameAndVersion)],
    own_manifests: &[".claude-plugin"],
    skips_byte_order_mark: true,
    ignores_broken_manifest: false,
    accepts_null: false,
    entry_faults: EntryFaults::ThatPlugin,
    source: SourceSyntax::RelativeOrName,
    entry: EntryUse::Merged,
    skills_key: SkillsKey::Adds,
    scan: &ScanRules { root_file: RootFile::ShadowsSubfolders, ..DIRECT_CHILDREN },
    portable: None,
    has_root_skill: true,
    symlinks: InstalledSymlinks::Resolved,
    commands_hide_skills: true,
    prefixes_skills: true,
    keeps_namesakes: true,
    store: PluginStore::Records {
        folder: ".claude/plugins",
        variable: "CLAUDE_CODE_PLUGIN_CACHE_DIR",
    },
    switch_files: &[
        (Home, ".claude/settings.json"),
        (Cwd, ".claude/settings.json"),
        (Cwd, ".claude/settings.local.json"),
        (Home, MANAGED_CLAUDE_SETTINGS),
    ],
    commands: PluginCommands {
        install: Some("claude plugin marketplace add {folder} && claude plugin install {id}"),
        install_folder: Some("claude --plugin-dir {folder}"),
        update: "claude plugin marketplace update {marketplace} && claude plugin update {id}",
    },
};

const CODEX_SCAN: ScanRules = ScanRules {
    depth: Some(6),
    finds_nested_skills: true,
    symlinked_folders: SymlinkPolicy::Ignored,
    symlinked_files: SymlinkPolicy::Ignored,
    ..SCAN
};

pub static CODEX: PluginRules = PluginRules {
    marketplaces: &[
        ".agents/plugins/marketplace.json",
        ".agents/plugins/api_marketplace.json",
        CLAUDE_MARKETPLACE,
        ".cursor-plugin/marketplace.json",
    ],
    manifests: &[
        (PLUGIN_FILE, IfPortable),
        (".codex-plugin/plugin.json", Whole),
        (CLAUDE_MANIFEST, Whole),
        (".cursor-plugin/plugin.json", Whole),
    ],
    own_manifests: &[".codex-plugin", ".agents/plugins"],
    skips_byte_order_mark: false,
    ignores_broken_manifest: false,
    accepts_null: true,
    entry_faults: EntryFaults::MarketplaceUnlessName,
    source: SourceSyntax::Relative,
    entry: EntryUse::Fallback,
    skills_key: SkillsKey::ReplacesIfValid,
    scan: &CODEX_SCAN,
    portable: Some(PortableRules {
        versions: &["1.0.0"],
        scan: &ScanRules { depth: Some(1), root_file: RootFile::Ignored, ..CODEX_SCAN },
        limit: limit(8000, Bytes, Outcome::Loses("the rest is cut off")),
    }),
    has_root_skill: false,
    symlinks: InstalledSymlinks::Dropped,
    commands_hide_skills: false,
    prefixes_skills: true,
    keeps_namesakes: true,
    store: PluginStore::Cache(".codex/plugins/cache"),
    switch_files: &[(Home, ".codex/config.toml"), (CwdAndAncestors, ".codex/config.toml")],
    commands: PluginCommands {
        install: Some("codex plugin marketplace add {folder} && codex plugin add {id}"),
        install_folder: None,
        update: "codex plugin marketplace upgrade; codex plugin add {id}",
    },
};

const COPILOT_SCAN: ScanRules = ScanRules { root_file: RootFile::ShadowsSubfolders, ..SCAN };

pub static COPILOT_CLI: PluginRules = PluginRules {
    marketplaces: &[
        MARKETPLACE_FILE,
        ".plugin/marketplace.json",
        ".github/plugin/marketplace.json",
        CLAUDE_MARKETPLACE,
    ],
    manifests: &[
        (PLUGIN_FILE, IfPortable),
        (".plugin/plugin.json", Whole),
        (PLUGIN_FILE, Whole),
        (".github/plugin/plugin.json", Whole),
        (CLAUDE_MANIFEST, Whole),
    ],
    own_manifests: &[".plugin", ".github/plugin"],
    skips_byte_order_mark: false,
    ignores_broken_manifest: true,
    accepts_null: false,
    entry_faults: EntryFaults::Marketplace,
    source: SourceSyntax::AnyPath,
    entry: EntryUse::Ignored,
    skills_key: SkillsKey::Replaces,
    scan: &COPILOT_SCAN,
    portable: Some(PortableRules {
        versions: &["1.0.0", "1.1.0"],
        scan: &COPILOT_SCAN,
        limit: None,
    }),
    has_root_skill: true,
    symlinks: InstalledSymlinks::Resolved,
    commands_hide_skills: false,
    prefixes_skills: false,
    keeps_namesakes: true,
    store: PluginStore::Config(".copilot/config.json"),
    switch_files: &[
        (Home, ".copilot/settings.json"),
        (CwdAndAncestors, ".claude/settings.json"),
        (CwdAndAncestors, ".claude/settings.local.json"),
        (CwdAndAncestors, ".github/copilot/settings.json"),
        (CwdAndAncestors, ".github/copilot/settings.local.json"),
    ],
    commands: PluginCommands {
        install: Some("copilot plugin marketplace add {folder} && copilot plugin install {id}"),
        install_folder: Some("copilot --plugin-dir {folder}"),
        update: "copilot plugin marketplace update {marketplace} && copilot plugin update {id}",
    },
};

pub static GEMINI: PluginRules = PluginRules {
    marketplaces: &[],
    manifests: &[(EXTENSION_FILE, Whole)],
    own_manifests: &[EXTENSION_FILE],
    skips_byte_order_mark: false,
    ignores_broken_manifest: false,
    accepts_null: false,
    entry_faults: EntryFaults::ThatPlugin,
    source: SourceSyntax::Relative,
    entry: EntryUse::Ignored,
    skills_key: SkillsKey::Ignored,
    scan: &ScanRules { depth: Some(1), skipped_folders: &["node_modules"], ..SCAN },
    portable: None,
    has_root_skill: false,
    symlinks: InstalledSymlinks::Copied,
    commands_hide_skills: false,
    prefixes_skills: false,
    keeps_namesakes: false,
    store: PluginStore::Extensions(".gemini/extensions"),
    switch_files: &[],
    commands: PluginCommands {
        install: None,
        install_folder: Some("gemini extensions link {folder}"),
        update: "gemini extensions update {name}",
    },
};
