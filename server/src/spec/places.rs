//! Where each client looks, as data.

use super::client::LengthUnit::Bytes;
use super::client::Outcome::{Loads, Skips, Unknown};
use super::clients::limit;
use super::place::Place;

const PLACE: Place = Place {
    own_folders: &[],
    shared_folders: &[".agents"],
    plugin_manifest: None,
    grouped: Loads,
    reserved_folder: None,
    reserved_in_project: &[],
    linked_file: Loads,
    beside_root_file: Loads,
    reads_singular_folder: false,
    reads_flat_files: false,
    miscased_file: Skips,
    file_limit: None,
};

pub static CLAUDE_CODE: Place = Place {
    own_folders: &[".claude"],
    shared_folders: &[],
    plugin_manifest: Some(".claude-plugin/plugin.json"),
    grouped: Skips,
    reserved_folder: Some("synced"),
    reserved_in_project: &["claude-api", "workflow-authoring"],
    ..PLACE
};

pub static CLAUDE_AI: Place = Place { shared_folders: &[], ..PLACE };

pub static CODEX: Place = Place {
    own_folders: &[".codex"],
    linked_file: Skips,
    plugin_manifest: Some(".codex-plugin/plugin.json"),
    ..PLACE
};

pub static VSCODE: Place = Place {
    own_folders: &[".github", ".copilot"],
    shared_folders: &[".agents", ".claude"],
    grouped: Skips,
    ..PLACE
};

pub static GEMINI: Place = Place { own_folders: &[".gemini"], grouped: Skips, ..PLACE };

pub static CURSOR: Place = Place {
    own_folders: &[".cursor"],
    reserved_in_project: &["build"],
    plugin_manifest: Some(".cursor-plugin/plugin.json"),
    ..PLACE
};

pub static OPENCODE: Place = Place {
    own_folders: &[".opencode"],
    reads_singular_folder: true,
    shared_folders: &[".agents", ".claude"],
    ..PLACE
};

pub static SKILLS_CLI: Place = PLACE;

pub static PI: Place =
    Place { own_folders: &[".pi"], reads_flat_files: true, beside_root_file: Skips, ..PLACE };

pub static OPENCLAW: Place = Place {
    own_folders: &[".openclaw"],
    beside_root_file: Skips,
    file_limit: limit(256_000, Bytes, Skips),
    ..PLACE
};

pub static HERMES: Place =
    Place { own_folders: &[".hermes"], shared_folders: &[], miscased_file: Unknown, ..PLACE };

pub static GOOSE: Place =
    Place { own_folders: &[".goose"], shared_folders: &[".agents", ".claude"], ..PLACE };

pub static ZED: Place = Place {
    grouped: Skips,
    miscased_file: Unknown,
    file_limit: limit(100 << 10, Bytes, Skips),
    ..PLACE
};

pub static ADK: Place = Place { shared_folders: &[], miscased_file: Unknown, ..PLACE };

pub static SKILL_GATE: Place = Place { shared_folders: &[], ..PLACE };

pub static COPILOT_CLI: Place = Place {
    own_folders: &[".copilot"],
    shared_folders: &[".github", ".agents", ".claude"],
    beside_root_file: Skips,
    ..PLACE
};
