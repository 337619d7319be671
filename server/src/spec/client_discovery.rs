//! Where each client looks, as data. Most of it was seen in runs of the client on Linux. For
//! VS Code, Goose and Zed it comes from their source.

use super::discovery::RootBase::{self, Cwd, CwdAndAncestors, Home};
use super::discovery::{ClientSettings, DisableSyntax, ExtraFolders, SettingsFormat};
use super::discovery::{
    CollisionPolicy, DiscoveryRules, LooseFiles, RootFile, RootRule, ScanRules, SymlinkPolicy,
};
use super::discovery::{DIRECT_CHILDREN, HomeVariable, SCAN, TrustRecord};
use super::listing::{CountLimit, ListingRules, Truncation};
use super::outcome::Outcome::{Skips, Unknown};
use super::outcome::limit;
use crate::text::ColumnUnit::Bytes;

/// Where Codex keeps its own skills, in its root in the home folder.
pub const BUILT_IN_FOLDER: &str = ".system";

const fn root(base: RootBase, path: &'static str) -> RootRule {
    RootRule { base, path, loose_files: LooseFiles::None }
}

const fn moved_by(
    name: &'static str,
    folder: &'static str,
    unread: &'static [&'static str],
) -> Option<HomeVariable> {
    Some(HomeVariable { name, folder, unread })
}

// What most clients do. An entry states only where it differs.

const SETTINGS: ClientSettings = ClientSettings {
    files: &[],
    format: SettingsFormat::LooseJson,
    disable_key: None,
    enable_all_key: None,
    extra_folders: None,
    needs_trust: false,
    trust: None,
    ignored_folders_key: None,
};
const LISTING: ListingRules = ListingRules {
    entry: "<skill>\n  <name>{name}</name>\n  <location>{path}</location>\n</skill>\n",
    description_markup: "  <description></description>\n",
    is_xml: true,
    budget: 15_000,
    built_in: 0,
    small_model: None,
    setting: None,
    variable: None,
    names_only_unless: None,
    truncation: Truncation::LaterEntries,
    max_listed: None,
    max_loaded_per_root: None,
};
const DISCOVERY: DiscoveryRules = DiscoveryRules {
    own_folders: &[],
    plugin_manifest: None,
    markers: &[],
    roots: &[],
    home_variable: None,
    installer_search_depth: None,
    scan: SCAN,
    name_collisions: CollisionPolicy::FirstByName,
    reserved_folder: None,
    reserved_in_project: &[],
    miscased_file: Skips,
    file_limit: None,
    glob_fields: &[],
    requirements: &[],
    settings: SETTINGS,
    listing: None,
    caveat: None,
};
const NEEDS_TRUST: Option<&str> = Some("A project's skills load only once its folder is trusted.");

pub static CLAUDE_CODE: DiscoveryRules = DiscoveryRules {
    own_folders: &[".claude"],
    plugin_manifest: Some(".claude-plugin/plugin.json"),
    markers: &[".claude"],
    home_variable: moved_by("CLAUDE_CONFIG_DIR", ".claude", &[".claude.json"]),
    roots: &[
        root(Home, ".claude/skills"),
        root(CwdAndAncestors, ".claude/skills"),
        RootRule { loose_files: LooseFiles::Commands, ..root(Cwd, ".claude/commands") },
    ],
    scan: DIRECT_CHILDREN,
    name_collisions: CollisionPolicy::FirstByFolder,
    reserved_folder: Some("synced"),
    reserved_in_project: &["claude-api", "workflow-authoring"],
    glob_fields: &["paths"],
    settings: ClientSettings {
        files: &[
            (Home, ".claude/settings.json"),
            (Cwd, ".claude/settings.json"),
            (Cwd, ".claude/settings.local.json"),
        ],
        format: SettingsFormat::Json,
        disable_key: Some(("skillOverrides", DisableSyntax::Overrides)),
        trust: Some(TrustRecord::Accepted(&[".claude.json", ".claude/.claude.json"])),
        ..SETTINGS
    },
    listing: Some(ListingRules {
        entry: "- {name}\n",
        description_markup: ": ",
        is_xml: false,
        budget: 30_000,
        built_in: 6_400,
        small_model: Some(("Haiku 4.5", 8_000)),
        setting: Some(("skillListingBudgetFraction", 3_000_000.0)),
        variable: Some("SLASH_COMMAND_TOOL_CHAR_BUDGET"),
        truncation: Truncation::Descriptions,
        ..LISTING
    }),
    ..DISCOVERY
};

pub static CLAUDE_AI: DiscoveryRules = DISCOVERY;

pub static CODEX: DiscoveryRules = DiscoveryRules {
    own_folders: &[".codex"],
    plugin_manifest: Some(".codex-plugin/plugin.json"),
    markers: &[".codex"],
    roots: &[
        root(CwdAndAncestors, ".agents/skills"),
        root(CwdAndAncestors, ".codex/skills"),
        root(Home, ".agents/skills"),
        root(Home, ".codex/skills"),
    ],
    home_variable: moved_by("CODEX_HOME", ".codex", &[]),
    scan: ScanRules {
        depth: Some(6),
        finds_nested_skills: true,
        symlinked_files: SymlinkPolicy::Ignored,
        ..SCAN
    },
    name_collisions: CollisionPolicy::AllListed,
    settings: ClientSettings {
        files: &[(Home, ".codex/config.toml")],
        format: SettingsFormat::Toml,
        disable_key: Some(("skills.config", DisableSyntax::Tables)),
        trust: Some(TrustRecord::Level(".codex/config.toml")),
        ..SETTINGS
    },
    listing: Some(ListingRules {
        entry: "- {name}: (file: r0/{path in root})\n",
        description_markup: " ",
        is_xml: false,
        budget: 21_760,
        built_in: 850,
        setting: Some(("skills.max_context_tokens", 4.0)),
        names_only_unless: Some("features.omit_skill_descriptions"),
        truncation: Truncation::Evenly(1024),
        ..LISTING
    }),
    ..DISCOVERY
};

pub static VSCODE: DiscoveryRules = DiscoveryRules {
    own_folders: &[".github", ".copilot"],
    markers: &[".github/skills", ".copilot/skills"],
    roots: &[
        root(Cwd, ".agents/skills"),
        root(Cwd, ".github/skills"),
        root(Cwd, ".claude/skills"),
        root(Home, ".agents/skills"),
        root(Home, ".copilot/skills"),
        root(Home, ".claude/skills"),
    ],
    scan: DIRECT_CHILDREN,
    name_collisions: CollisionPolicy::FirstByFolder,
    listing: Some(LISTING),
    caveat: Some("Folders that VS Code's own settings add are not covered."),
    ..DISCOVERY
};

pub static GEMINI: DiscoveryRules = DiscoveryRules {
    own_folders: &[".gemini"],
    markers: &[".gemini"],
    home_variable: moved_by("GEMINI_CLI_HOME", "", &[]),
    roots: &[
        root(Cwd, ".agents/skills"),
        root(Cwd, ".gemini/skills"),
        root(Home, ".agents/skills"),
        root(Home, ".gemini/skills"),
    ],
    scan: ScanRules { depth: Some(1), skipped_folders: &["node_modules"], ..SCAN },
    settings: ClientSettings {
        files: &[(Home, ".gemini/settings.json"), (Cwd, ".gemini/settings.json")],
        disable_key: Some(("skills.disabled", DisableSyntax::NamesInAnyCase)),
        enable_all_key: Some("skills.enabled"),
        ..SETTINGS
    },
    caveat: NEEDS_TRUST,
    ..DISCOVERY
};

pub static CURSOR: DiscoveryRules = DiscoveryRules {
    own_folders: &[".cursor"],
    plugin_manifest: Some(".cursor-plugin/plugin.json"),
    markers: &[".cursor"],
    roots: &[
        root(Cwd, ".cursor/skills"),
        root(Cwd, ".claude/skills"),
        root(Cwd, ".codex/skills"),
        root(Cwd, ".grok/skills"),
        root(Cwd, ".agents/skills"),
        root(Home, ".cursor/skills"),
        root(Home, ".claude/skills"),
        root(Home, ".codex/skills"),
        root(Home, ".grok/skills"),
        root(Home, ".agents/skills"),
    ],
    scan: ScanRules {
        depth: Some(10),
        finds_nested_skills: true,
        skipped_folders: &["node_modules", "__pycache__", "dist", "build"],
        ..SCAN
    },
    name_collisions: CollisionPolicy::SamePath,
    glob_fields: &["paths", "globs"],
    caveat: Some("It reads `.claude`, `.codex` and `.grok` only with third-party import on."),
    ..DISCOVERY
};

pub static OPENCODE: DiscoveryRules = DiscoveryRules {
    own_folders: &[".opencode"],
    markers: &[".opencode", ".config/opencode"],
    roots: &[
        root(CwdAndAncestors, ".opencode/skills"),
        root(CwdAndAncestors, ".opencode/skill"),
        root(CwdAndAncestors, ".claude/skills"),
        root(CwdAndAncestors, ".agents/skills"),
        root(Home, ".config/opencode/skills"),
        root(Home, ".config/opencode/skill"),
        root(Home, ".opencode/skills"),
        root(Home, ".claude/skills"),
        root(Home, ".agents/skills"),
    ],
    scan: ScanRules { finds_nested_skills: true, enters_dot_folders: true, ..SCAN },
    name_collisions: CollisionPolicy::Undefined,
    settings: ClientSettings {
        files: &[
            (Home, ".config/opencode/opencode.json"),
            (Home, ".config/opencode/opencode.jsonc"),
            (CwdAndAncestors, "opencode.json"),
            (CwdAndAncestors, "opencode.jsonc"),
        ],
        disable_key: Some(("permission.skill", DisableSyntax::Permissions)),
        extra_folders: Some(ExtraFolders {
            key: "skills.paths",
            variable: None,
            expands_tilde: true,
            starts_at_file: false,
        }),
        ..SETTINGS
    },
    ..DISCOVERY
};

pub static SKILLS_CLI: DiscoveryRules = DiscoveryRules {
    roots: &[
        root(Cwd, "skills"),
        root(Cwd, ".agents/skills"),
        root(Cwd, ".claude/skills"),
        root(Cwd, ".codex/skills"),
        root(Cwd, ".github/skills"),
        root(Cwd, ".goose/skills"),
        root(Cwd, ".grok/skills"),
        root(Cwd, ".opencode/skills"),
        root(Cwd, ".pi/skills"),
    ],
    installer_search_depth: Some(5),
    scan: ScanRules {
        depth: Some(3),
        skipped_folders: &["node_modules"],
        symlinked_folders: SymlinkPolicy::Ignored,
        ..DIRECT_CHILDREN
    },
    caveat: Some("This is what it would install from here, apart from what plugin manifests add."),
    ..DISCOVERY
};

pub static PI: DiscoveryRules = DiscoveryRules {
    own_folders: &[".pi"],
    markers: &[".pi"],
    home_variable: moved_by("PI_CODING_AGENT_DIR", ".pi/agent", &[]),
    roots: &[
        RootRule { loose_files: LooseFiles::AtTop, ..root(Cwd, ".pi/skills") },
        RootRule { loose_files: LooseFiles::BelowTop, ..root(CwdAndAncestors, ".agents/skills") },
        RootRule { loose_files: LooseFiles::AtTop, ..root(Home, ".pi/agent/skills") },
        RootRule { loose_files: LooseFiles::BelowTop, ..root(Home, ".agents/skills") },
    ],
    scan: ScanRules {
        skipped_folders: &["node_modules"],
        root_file: RootFile::ShadowsSubfolders,
        ignore_files: &[".gitignore", ".ignore", ".fdignore"],
        ..SCAN
    },
    settings: ClientSettings {
        files: &[(Home, ".pi/agent/settings.json"), (Cwd, ".pi/settings.json")],
        format: SettingsFormat::Json,
        disable_key: Some(("skills", DisableSyntax::Exclusions)),
        extra_folders: Some(ExtraFolders {
            key: "skills",
            variable: None,
            expands_tilde: true,
            starts_at_file: true,
        }),
        ..SETTINGS
    },
    caveat: NEEDS_TRUST,
    ..DISCOVERY
};

pub static OPENCLAW: DiscoveryRules = DiscoveryRules {
    own_folders: &[".openclaw"],
    markers: &[".openclaw"],
    roots: &[
        root(Cwd, "skills"),
        root(Cwd, ".agents/skills"),
        root(Home, ".agents/skills"),
        root(Home, ".openclaw/skills"),
    ],
    scan: ScanRules {
        depth: Some(6),
        skipped_folders: &["node_modules"],
        root_file: RootFile::ShadowsSubfolders,
        symlinked_folders: SymlinkPolicy::Confined,
        symlinked_files: SymlinkPolicy::Confined,
        ..SCAN
    },
    name_collisions: CollisionPolicy::LastByName,
    file_limit: limit(256_000, Bytes, Skips),
    requirements: &["openclaw", "clawdbot"],
    settings: ClientSettings {
        files: &[(Home, ".openclaw/openclaw.json")],
        disable_key: Some(("skills.entries", DisableSyntax::Entries)),
        extra_folders: Some(ExtraFolders {
            key: "skills.load.extraDirs",
            variable: None,
            expands_tilde: true,
            starts_at_file: false,
        }),
        ..SETTINGS
    },
    listing: Some(ListingRules {
        budget: 18_000,
        built_in: 500,
        setting: Some(("skills.limits.maxSkillsPromptChars", 1.0)),
        truncation: Truncation::Evenly(220),
        max_listed: Some(CountLimit { default: 150, setting: "skills.limits.maxSkillsInPrompt" }),
        max_loaded_per_root: Some(CountLimit {
            default: 200,
            setting: "skills.limits.maxSkillsLoadedPerSource",
        }),
        ..LISTING
    }),
    caveat: Some("This folder is taken to be its workspace."),
    ..DISCOVERY
};

pub static HERMES: DiscoveryRules = DiscoveryRules {
    own_folders: &[".hermes"],
    markers: &[".hermes"],
    roots: &[root(Home, ".hermes/skills")],
    home_variable: moved_by("HERMES_HOME", ".hermes", &[]),
    scan: ScanRules {
        finds_nested_skills: true,
        enters_dot_folders: true,
        skipped_folders: &["node_modules"],
        skipped_folders_in_skills: &["references"],
        ..SCAN
    },
    name_collisions: CollisionPolicy::AllInFirstRoot,
    miscased_file: Unknown,
    settings: ClientSettings {
        files: &[(Home, ".hermes/config.yaml")],
        format: SettingsFormat::Yaml,
        disable_key: Some(("skills.disabled", DisableSyntax::Names)),
        extra_folders: Some(ExtraFolders {
            key: "skills.external_dirs",
            variable: None,
            expands_tilde: true,
            starts_at_file: true,
        }),
        ..SETTINGS
    },
    ..DISCOVERY
};

pub static GOOSE: DiscoveryRules = DiscoveryRules {
    own_folders: &[".goose"],
    markers: &[".goose", ".config/goose"],
    roots: &[
        root(Cwd, ".agents/skills"),
        root(Cwd, ".goose/skills"),
        root(Cwd, ".claude/skills"),
        root(Home, ".agents/skills"),
        root(Home, ".config/goose/skills"),
        root(Home, ".claude/skills"),
        root(Home, ".config/agents/skills"),
    ],
    scan: ScanRules { finds_nested_skills: true, enters_dot_folders: true, ..SCAN },
    ..DISCOVERY
};

pub static ZED: DiscoveryRules = DiscoveryRules {
    roots: &[root(Cwd, ".agents/skills"), root(Home, ".agents/skills")],
    scan: DIRECT_CHILDREN,
    miscased_file: Unknown,
    file_limit: limit(100 << 10, Bytes, Skips),
    listing: Some(ListingRules { budget: 50 << 10, ..LISTING }),
    caveat: NEEDS_TRUST,
    ..DISCOVERY
};

pub static ADK: DiscoveryRules = DiscoveryRules { miscased_file: Unknown, ..DISCOVERY };

pub static SKILL_GATE: DiscoveryRules = DISCOVERY;

pub static COPILOT_CLI: DiscoveryRules = DiscoveryRules {
    own_folders: &[".copilot"],
    markers: &[".copilot", ".github/skills"],
    home_variable: moved_by("COPILOT_HOME", ".copilot", &[".agents/skills"]),
    roots: &[
        root(CwdAndAncestors, ".github/skills"),
        root(CwdAndAncestors, ".agents/skills"),
        root(CwdAndAncestors, ".claude/skills"),
        root(Home, ".copilot/skills"),
        root(Home, ".agents/skills"),
        RootRule { loose_files: LooseFiles::Commands, ..root(Cwd, ".claude/commands") },
    ],
    scan: ScanRules { root_file: RootFile::ShadowsSubfolders, ..SCAN },
    settings: ClientSettings {
        files: &[(Home, ".copilot/settings.json"), (Cwd, ".github/copilot/settings.json")],
        disable_key: Some(("disabledSkills", DisableSyntax::Names)),
        extra_folders: Some(ExtraFolders {
            key: "skillDirectories",
            variable: Some("COPILOT_SKILLS_DIRS"),
            expands_tilde: false,
            starts_at_file: false,
        }),
        needs_trust: true,
        trust: Some(TrustRecord::Folders(".copilot/config.json")),
        ignored_folders_key: Some("ignoredSkillsLocations"),
        ..SETTINGS
    },
    listing: Some(ListingRules {
        entry: "<skill>\n  <name>{name}</name>\n  <location>project</location>\n</skill>\n",
        variable: Some("SKILL_CHAR_BUDGET"),
        ..LISTING
    }),
    ..DISCOVERY
};
