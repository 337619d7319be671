//! Tells a plugin that has lost its skills from one that is not meant to have any.

use crate::compat::plugins::{Plugin, may_contain_skill};
use crate::config::Level;
use crate::lint::context::Context;
use crate::spec::fields::{SKILL_FILE, SKILLS_FOLDER};
use crate::spec::manifests::CLAUDE_PLUGIN_FOLDER;
use crate::text::words::code;
use crate::workspace::Workspace;
use crate::workspace::files::SKIPPED_FOLDERS;

/// The keys, and the files or folders, of a plugin's other parts.
const OTHER_PARTS: [(&str, &str); 10] = [
    ("commands", "commands"),
    ("agents", "agents"),
    ("hooks", "hooks"),
    ("mcpServers", ".mcp.json"),
    ("lspServers", ".lsp.json"),
    ("outputStyles", "output-styles"),
    ("themes", "themes"),
    ("apps", ".app.json"),
    ("dependencies", "bin"),
    ("settings", "settings.json"),
];
const MAX_STRAY_DEPTH: usize = 3;

/// For a plugin in which a client finds no skill: how sure it is that this is unintended, and why.
pub fn lack_of_skills(workspace: &Workspace, plugin: &Plugin) -> Option<(Level, String)> {
    let listing =
        workspace.files.listing(&plugin.folder).filter(|own| !own.entries().is_empty())?;
    let manifest = plugin.manifest.as_ref().map(|own| &own.manifest().json);
    let objects = || manifest.into_iter().chain(plugin.entry.as_ref().map(|entry| entry.json()));
    let has_other_part = OTHER_PARTS
        .iter()
        .any(|(key, name)| listing.has(name) || objects().any(|own| own.get(key).is_present()));
    let may_be_meant = |name: &str| {
        [SKILLS_FOLDER, CLAUDE_PLUGIN_FOLDER].contains(&name)
            || !(has_other_part || name.starts_with('.') || SKIPPED_FOLDERS.contains(&name))
    };
    let mut folders = listing.entries().iter().filter(|entry| {
        entry.item.is_folder && !entry.item.is_symlink && may_be_meant(&entry.name)
    });
    let stray = folders.find(|entry| {
        may_contain_skill(workspace, &plugin.folder.join(&entry.name), Some(MAX_STRAY_DEPTH))
    });
    if let Some(entry) = stray {
        Some((
            Level::Warning,
            format!("It has one under {}, where it is not looked for", code(&entry.name)),
        ))
    } else if listing.has(SKILL_FILE) {
        Some((
            Level::Warning,
            format!("The {SKILL_FILE} in the plugin's own folder does not count there"),
        ))
    } else {
        (!has_other_part && manifest.is_none())
            .then(|| (Level::Info, "The folder has no other part of a plugin either".into()))
    }
}

/// Whether the skill is about writing plugins or hooks, so that their variables are its subject.
pub fn teaches_plugins(context: &Context) -> bool {
    let description = context.document.field_text("description").unwrap_or_default().to_lowercase();
    ["plugin", "hook", "slash command", "mcp server"].iter().any(|word| description.contains(word))
        && ["plugin.json", "hooks.json", ".mcp.json", "\"hooks\"", "commands/"]
            .iter()
            .any(|word| context.text.contains(word))
}
