//! Where each client looks, as data. Most of it was seen in runs of the client on Linux. For
//! VS Code, Goose and Zed it comes from their source.

use super::client::LengthUnit::Bytes;
use super::client::Outcome::{Skips, Unknown};
use super::client_settings::{ClientSettings, ExtraFolders, Language, Switch};
use super::clients::limit;
use super::listing::{Count, Cut, Listing};
use super::place::Base::{self, Home, Parents, Start};
use super::place::{Links, LooseFiles, Namesakes, Place, Root, RootFile, Scan};

/// Where Codex keeps its own skills, in its root in the home folder.
pub const BUILT_IN_FOLDER: &str = ".system";

const fn root(base: Base, path: &'static str) -> Root {
    Root { base, path, loose_files: LooseFiles::None }
}

// What most clients do. An entry states only where it differs.

const SCAN: Scan = Scan {
    depth: None,
    enters_skills: false,
    enters_dot_folders: false,
    skipped_folders: &[],
    skipped_in_skills: &[],
    root_file: RootFile::Loads,
    linked_folders: Links::Followed,
    linked_files: Links::Followed,
    ignore_files: &[],
};
const DIRECT_CHILDREN: Scan =
    Scan { depth: Some(1), enters_dot_folders: true, root_file: RootFile::Ignored, ..SCAN };
const SETTINGS: ClientSettings = ClientSettings {
    files: &[],
    language: Language::LooseJson,
    switch: None,
    main_switch: None,
    extra_folders: None,
    needs_trust: false,
};
const LISTING: Listing = Listing {
    entry: "<skill>\n  <name>{name}</name>\n  <location>{path}</location>\n</skill>\n",
    description_markup: "  <description></description>\n",
    is_xml: true,
    budget: 15_000,
    built_in: 0,
    small_model: None,
    setting: None,
    variable: None,
    names_only_unless: None,
    cut: Cut::LaterEntries,
    most_listed: None,
    most_loaded_per_root: None,
};
const PLACE: Place = Place {
    own_folders: &[],
    plugin_manifest: None,
    markers: &[],
    roots: &[],
    home_variable: None,
    source_depth: None,
    scan: SCAN,
    namesakes: Namesakes::FirstByName,
    reserved_folder: None,
    reserved_in_project: &[],
    miscased_file: Skips,
    file_limit: None,
    path_fields: &[],
    requirements: &[],
    settings: SETTINGS,
    listing: None,
    caveat: None,
};
const NEEDS_TRUST: Option<&str> = Some("A project's skills load only once its folder is trusted.");

pub static CLAUDE_CODE: Place = Place {
    own_folders: &[".claude"],
    plugin_manifest: Some(".claude-plugin/plugin.json"),
    markers: &[".claude"],
    roots: &[
        root(Home, ".claude/skills"),
        root(Parents, ".claude/skills"),
        Root { loose_files: LooseFiles::Commands, ..root(Start, ".claude/commands") },
    ],
    scan: DIRECT_CHILDREN,
    namesakes: Namesakes::FirstByFolder,
    reserved_folder: Some("synced"),
    reserved_in_project: &["claude-api", "workflow-authoring"],
    path_fields: &["paths"],
    settings: ClientSettings {
        files: &[
            (Home, ".claude/settings.json"),
            (Start, ".claude/settings.json"),
            (Start, ".claude/settings.local.json"),
        ],
        language: Language::Json,
        switch: Some(("skillOverrides", Switch::Overrides)),
        ..SETTINGS
    },
    listing: Some(Listing {
        entry: "- {name}\n",
        description_markup: ": ",
        is_xml: false,
        budget: 30_000,
        built_in: 6_400,
        small_model: Some(("Haiku 4.5", 8_000)),
        setting: Some(("skillListingBudgetFraction", 3_000_000.0)),
        variable: Some("SLASH_COMMAND_TOOL_CHAR_BUDGET"),
        cut: Cut::Descriptions,
        ..LISTING
    }),
    ..PLACE
};

pub static CLAUDE_AI: Place = PLACE;

pub static CODEX: Place = Place {
    own_folders: &[".codex"],
    plugin_manifest: Some(".codex-plugin/plugin.json"),
    markers: &[".codex"],
    roots: &[
        root(Parents, ".agents/skills"),
        root(Parents, ".codex/skills"),
        root(Home, ".agents/skills"),
        root(Home, ".codex/skills"),
    ],
    home_variable: Some(("CODEX_HOME", ".codex")),
    scan: Scan { depth: Some(6), enters_skills: true, linked_files: Links::Ignored, ..SCAN },
    namesakes: Namesakes::AllListed,
    settings: ClientSettings {
        files: &[(Home, ".codex/config.toml")],
        language: Language::Toml,
        switch: Some(("skills.config", Switch::Tables)),
        ..SETTINGS
    },
    listing: Some(Listing {
        entry: "- {name}: (file: r0/{path in root})\n",
        description_markup: " ",
        is_xml: false,
        budget: 21_760,
        built_in: 850,
        setting: Some(("skills.max_context_tokens", 4.0)),
        names_only_unless: Some("features.omit_skill_descriptions"),
        cut: Cut::Evenly(1024),
        ..LISTING
    }),
    ..PLACE
};

pub static VSCODE: Place = Place {
    own_folders: &[".github", ".copilot"],
    markers: &[".github/skills", ".copilot/skills"],
    roots: &[
        root(Start, ".agents/skills"),
        root(Start, ".github/skills"),
        root(Start, ".claude/skills"),
        root(Home, ".agents/skills"),
        root(Home, ".copilot/skills"),
        root(Home, ".claude/skills"),
    ],
    scan: DIRECT_CHILDREN,
    namesakes: Namesakes::FirstByFolder,
    listing: Some(LISTING),
    caveat: Some("Folders that VS Code's own settings add are not covered."),
    ..PLACE
};

pub static GEMINI: Place = Place {
    own_folders: &[".gemini"],
    markers: &[".gemini"],
    roots: &[
        root(Start, ".agents/skills"),
        root(Start, ".gemini/skills"),
        root(Home, ".agents/skills"),
        root(Home, ".gemini/skills"),
    ],
    scan: Scan { depth: Some(1), skipped_folders: &["node_modules"], ..SCAN },
    settings: ClientSettings {
        files: &[(Home, ".gemini/settings.json"), (Start, ".gemini/settings.json")],
        switch: Some(("skills.disabled", Switch::NamesInAnyCase)),
        main_switch: Some("skills.enabled"),
        ..SETTINGS
    },
    caveat: NEEDS_TRUST,
    ..PLACE
};

pub static CURSOR: Place = Place {
    own_folders: &[".cursor"],
    plugin_manifest: Some(".cursor-plugin/plugin.json"),
    markers: &[".cursor"],
    roots: &[
        root(Start, ".cursor/skills"),
        root(Start, ".claude/skills"),
        root(Start, ".codex/skills"),
        root(Start, ".grok/skills"),
        root(Start, ".agents/skills"),
        root(Home, ".cursor/skills"),
        root(Home, ".claude/skills"),
        root(Home, ".codex/skills"),
        root(Home, ".grok/skills"),
        root(Home, ".agents/skills"),
    ],
    scan: Scan {
        depth: Some(10),
        enters_skills: true,
        skipped_folders: &["node_modules", "__pycache__", "dist", "build"],
        ..SCAN
    },
    namesakes: Namesakes::SamePath,
    path_fields: &["paths", "globs"],
    caveat: Some("It reads `.claude`, `.codex` and `.grok` only with third-party import on."),
    ..PLACE
};

pub static OPENCODE: Place = Place {
    own_folders: &[".opencode"],
    markers: &[".opencode", ".config/opencode"],
    roots: &[
        root(Parents, ".opencode/skills"),
        root(Parents, ".opencode/skill"),
        root(Parents, ".claude/skills"),
        root(Parents, ".agents/skills"),
        root(Home, ".config/opencode/skills"),
        root(Home, ".config/opencode/skill"),
        root(Home, ".opencode/skills"),
        root(Home, ".claude/skills"),
        root(Home, ".agents/skills"),
    ],
    scan: Scan { enters_skills: true, enters_dot_folders: true, ..SCAN },
    namesakes: Namesakes::Undefined,
    settings: ClientSettings {
        files: &[
            (Home, ".config/opencode/opencode.json"),
            (Home, ".config/opencode/opencode.jsonc"),
            (Parents, "opencode.json"),
            (Parents, "opencode.jsonc"),
        ],
        switch: Some(("permission.skill", Switch::Permissions)),
        extra_folders: Some(ExtraFolders {
            key: "skills.paths",
            expands_tilde: true,
            starts_at_file: false,
        }),
        ..SETTINGS
    },
    ..PLACE
};

pub static SKILLS_CLI: Place = Place {
    roots: &[
        root(Start, "skills"),
        root(Start, ".agents/skills"),
        root(Start, ".claude/skills"),
        root(Start, ".codex/skills"),
        root(Start, ".github/skills"),
        root(Start, ".goose/skills"),
        root(Start, ".grok/skills"),
        root(Start, ".opencode/skills"),
        root(Start, ".pi/skills"),
    ],
    source_depth: Some(5),
    scan: Scan {
        depth: Some(3),
        skipped_folders: &["node_modules"],
        linked_folders: Links::Ignored,
        ..DIRECT_CHILDREN
    },
    caveat: Some("This is what it would install from here, apart from what plugin manifests add."),
    ..PLACE
};

pub static PI: Place = Place {
    own_folders: &[".pi"],
    markers: &[".pi"],
    roots: &[
        Root { loose_files: LooseFiles::AtTop, ..root(Start, ".pi/skills") },
        Root { loose_files: LooseFiles::BelowTop, ..root(Parents, ".agents/skills") },
        Root { loose_files: LooseFiles::AtTop, ..root(Home, ".pi/agent/skills") },
        Root { loose_files: LooseFiles::BelowTop, ..root(Home, ".agents/skills") },
    ],
    scan: Scan {
        skipped_folders: &["node_modules"],
        root_file: RootFile::HidesTheRest,
        ignore_files: &[".gitignore", ".ignore", ".fdignore"],
        ..SCAN
    },
    settings: ClientSettings {
        files: &[(Home, ".pi/agent/settings.json"), (Start, ".pi/settings.json")],
        language: Language::Json,
        switch: Some(("skills", Switch::Exclusions)),
        extra_folders: Some(ExtraFolders {
            key: "skills",
            expands_tilde: true,
            starts_at_file: true,
        }),
        ..SETTINGS
    },
    caveat: NEEDS_TRUST,
    ..PLACE
};

pub static OPENCLAW: Place = Place {
    own_folders: &[".openclaw"],
    markers: &[".openclaw"],
    roots: &[
        root(Start, "skills"),
        root(Start, ".agents/skills"),
        root(Home, ".agents/skills"),
        root(Home, ".openclaw/skills"),
    ],
    scan: Scan {
        depth: Some(6),
        skipped_folders: &["node_modules"],
        root_file: RootFile::HidesTheRest,
        linked_folders: Links::Confined,
        linked_files: Links::Confined,
        ..SCAN
    },
    namesakes: Namesakes::LastByName,
    file_limit: limit(256_000, Bytes, Skips),
    requirements: &["openclaw", "clawdbot"],
    settings: ClientSettings {
        files: &[(Home, ".openclaw/openclaw.json")],
        switch: Some(("skills.entries", Switch::Entries)),
        extra_folders: Some(ExtraFolders {
            key: "skills.load.extraDirs",
            expands_tilde: true,
            starts_at_file: false,
        }),
        ..SETTINGS
    },
    listing: Some(Listing {
        budget: 18_000,
        built_in: 500,
        setting: Some(("skills.limits.maxSkillsPromptChars", 1.0)),
        cut: Cut::Evenly(220),
        most_listed: Some(Count { default: 150, setting: "skills.limits.maxSkillsInPrompt" }),
        most_loaded_per_root: Some(Count {
            default: 200,
            setting: "skills.limits.maxSkillsLoadedPerSource",
        }),
        ..LISTING
    }),
    caveat: Some("This folder is taken to be its workspace."),
    ..PLACE
};

pub static HERMES: Place = Place {
    own_folders: &[".hermes"],
    markers: &[".hermes"],
    roots: &[root(Home, ".hermes/skills")],
    home_variable: Some(("HERMES_HOME", ".hermes")),
    scan: Scan {
        enters_skills: true,
        enters_dot_folders: true,
        skipped_folders: &["node_modules"],
        skipped_in_skills: &["references"],
        ..SCAN
    },
    namesakes: Namesakes::StrongerRoot,
    miscased_file: Unknown,
    settings: ClientSettings {
        files: &[(Home, ".hermes/config.yaml")],
        language: Language::Yaml,
        switch: Some(("skills.disabled", Switch::Names)),
        extra_folders: Some(ExtraFolders {
            key: "skills.external_dirs",
            expands_tilde: true,
            starts_at_file: true,
        }),
        ..SETTINGS
    },
    ..PLACE
};

pub static GOOSE: Place = Place {
    own_folders: &[".goose"],
    markers: &[".goose", ".config/goose"],
    roots: &[
        root(Start, ".agents/skills"),
        root(Start, ".goose/skills"),
        root(Start, ".claude/skills"),
        root(Home, ".agents/skills"),
        root(Home, ".config/goose/skills"),
        root(Home, ".claude/skills"),
        root(Home, ".config/agents/skills"),
    ],
    scan: Scan { enters_skills: true, enters_dot_folders: true, ..SCAN },
    ..PLACE
};

pub static ZED: Place = Place {
    roots: &[root(Start, ".agents/skills"), root(Home, ".agents/skills")],
    scan: DIRECT_CHILDREN,
    miscased_file: Unknown,
    file_limit: limit(100 << 10, Bytes, Skips),
    caveat: NEEDS_TRUST,
    ..PLACE
};

pub static ADK: Place = Place { miscased_file: Unknown, ..PLACE };

pub static SKILL_GATE: Place = PLACE;

pub static COPILOT_CLI: Place = Place {
    own_folders: &[".copilot"],
    markers: &[".copilot", ".github/skills"],
    roots: &[
        root(Parents, ".github/skills"),
        root(Parents, ".agents/skills"),
        root(Parents, ".claude/skills"),
        root(Home, ".copilot/skills"),
        root(Home, ".agents/skills"),
        Root { loose_files: LooseFiles::Commands, ..root(Start, ".claude/commands") },
    ],
    scan: Scan { root_file: RootFile::HidesTheRest, ..SCAN },
    settings: ClientSettings {
        files: &[(Home, ".copilot/settings.json"), (Start, ".github/copilot/settings.json")],
        switch: Some(("disabledSkills", Switch::Names)),
        extra_folders: Some(ExtraFolders {
            key: "skillDirectories",
            expands_tilde: false,
            starts_at_file: false,
        }),
        needs_trust: true,
        ..SETTINGS
    },
    listing: Some(Listing {
        entry: "<skill>\n  <name>{name}</name>\n  <location>project</location>\n</skill>\n",
        variable: Some("SKILL_CHAR_BUDGET"),
        ..LISTING
    }),
    ..PLACE
};
