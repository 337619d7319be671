//! How a client installs a plugin, which of its skills it takes, and where it keeps it.
//! `client_plugins` has the values.

use super::discovery::{RootBase, ScanRules};
use super::outcome::Limit;

#[derive(Debug)]
pub struct PluginRules {
    /// From a repository's root. The client reads the first that exists.
    pub marketplaces: &'static [&'static str],
    /// From a plugin's folder. The client reads the first that exists.
    pub manifests: &'static [(&'static str, Reading)],
    /// The folder or file whose manifests are written for this client.
    pub own_manifests: &'static [&'static str],
    pub skips_byte_order_mark: bool,
    /// A manifest that is no JSON object counts as absent. Otherwise the plugin is refused.
    pub ignores_broken_manifest: bool,
    /// `null` counts as absent, outside Agent Plugins.
    pub accepts_null: bool,
    pub entry_faults: EntryFaults,
    pub source: SourceSyntax,
    pub entry: EntryUse,
    pub skills_key: SkillsKey,
    /// How each folder of skills is searched.
    pub scan: &'static ScanRules,
    /// What differs in a plugin that follows the Agent Plugins specification.
    pub portable: Option<PortableRules>,
    /// A SKILL.md in the plugin's own folder counts, if nothing else names skills.
    pub has_root_skill: bool,
    pub symlinks: InstalledSymlinks,
    /// A slash command of the plugin hides its skill of the same name.
    pub commands_hide_skills: bool,
    /// The client calls a plugin's skill `plugin:skill`.
    pub prefixes_skills: bool,
    /// Skills of one name in different plugins are all offered.
    pub keeps_namesakes: bool,
    pub store: PluginStore,
    /// The settings that turn plugins on and off, the weakest first.
    pub switch_files: &'static [(RootBase, &'static str)],
    pub commands: PluginCommands,
}

/// When a client reads a manifest, and how much of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    Whole,
    /// Only if it follows the Agent Plugins specification.
    IfPortable,
    /// The name is checked, but that of the marketplace's entry is used.
    NameAndVersion,
}

/// What a client refuses if one entry of a marketplace is invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryFaults {
    ThatPlugin,
    /// The whole marketplace, unless only the characters of the entry's name are wrong.
    MarketplaceUnlessName,
    /// The whole marketplace, also if two entries have one name.
    Marketplace,
}

/// The forms that the `source` of a local plugin may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceSyntax {
    /// `.` or `./path`, with no `..`. `pluginRoot` is ignored.
    Relative,
    /// Like `Relative`, or one bare name, which starts from `pluginRoot`.
    RelativeOrName,
    /// Any path inside the marketplace. It starts from `pluginRoot`.
    AnyPath,
}

/// What a marketplace's entry says about the plugin's content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryUse {
    Ignored,
    /// It adds to the manifest. With `strict: false`, only one of the two may list parts.
    Merged,
    /// It stands in for a missing manifest. If there is one, the two names must be equal.
    Fallback,
}

/// What `skills` in a manifest does to the folder `skills/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SkillsKey {
    Ignored,
    Adds,
    /// Replaces it. With a wrong type, or a path that leaves the plugin, no skill loads.
    Replaces,
    /// Replaces it, if any path starts with `./`, is more than that, and has no `..`.
    ReplacesIfValid,
}

#[derive(Debug)]
pub struct PortableRules {
    /// The versions of the specification that the client knows.
    pub versions: &'static [&'static str],
    pub scan: &'static ScanRules,
    /// On the text of a skill.
    pub limit: Option<Limit>,
}

/// What installing does to the symlinks in a plugin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstalledSymlinks {
    Resolved,
    Dropped,
    /// They are copied as they are, so one that leaves the plugin dangles.
    Copied,
}

/// How a client records its installed plugins. Each path starts from the home folder.
#[derive(Clone, Copy, Debug)]
pub enum PluginStore {
    /// A folder with `installed_plugins.json` and `known_marketplaces.json`. A variable can move it.
    Records { folder: &'static str, variable: &'static str },
    /// A folder with `MARKETPLACE/PLUGIN/VERSION`.
    Cache(&'static str),
    /// A file with the list `installedPlugins`.
    Config(&'static str),
    /// A folder with one extension in each subfolder.
    Extensions(&'static str),
}

/// Shell commands, with `{id}`, `{name}`, `{marketplace}` and `{folder}` to fill in.
#[derive(Debug)]
pub struct PluginCommands {
    /// `{folder}` is the marketplace's.
    pub install: Option<&'static str>,
    /// For a plugin that is in no marketplace. `{folder}` is the plugin's.
    pub install_folder: Option<&'static str>,
    pub update: &'static str,
}
