use crate::workspace::client_folders::Installation;
use std::path::Path;

use crate::lint::edits;
use crate::lint::example::Sample;
use crate::lint::rules::prelude::*;
use crate::spec::manifests::{CLAUDE_PLUGIN_FOLDER, PLUGIN_FILE};
use crate::text::words::did_you_mean;
use crate::text::{paths, typos};

pub static RULE: Rule = Rule {
    name: "unknown-agent",
    level: Level::Warning,
    aliases: &[],
    summary: "`agent` misnames an agent of the skill's plugin, so the fork runs with every tool.",
    explanation: "Claude Code calls a plugin's agent `plugin:agent`. For any name that it does not \
                  know, it takes the general-purpose agent, without that agent's prompt or limits. \
                  A name that is not the plugin's may be the user's own agent, and is left alone.",
    fix: Some("writes the agent's full name (unsafe)."),
    example: Some(Example {
        bad: Sample::Fields("context: fork\nagent: pilot"),
        good: Sample::Fields("context: fork\nagent: sea:pilot"),
        other_files: &[
            super::IN_PLUGIN,
            ("agents/pilot.md", "---\nname: pilot\ndescription: Steers.\n---\n"),
        ],
    }),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let is_fork = context.document.field_text("context") == Some("fork");
    let Some(entry) = super::field_in_use(context, "agent").filter(|_| is_fork) else { return };
    let (Some(written), Some(skill), Some(root)) =
        (entry.value.text(), context.skill, context.resolver.plugin_root())
    else {
        return;
    };
    // A project's own skill may mean the project's own agent.
    if Installation::at(context.workspace, skill).is_some_and(|own| own.project() == root) {
        return;
    }
    let manifest = context.workspace.document(&root.join(CLAUDE_PLUGIN_FOLDER).join(PLUGIN_FILE));
    let own_name = manifest.manifest().json.get("name").text().map(String::from);
    let Some(plugin) = own_name.or_else(|| skill.plugin_names(context.workspace).pop()) else {
        return;
    };
    let listed =
        manifest.manifest().json.get("agents").items().iter().filter_map(|path| path.text());
    let agents = agent_names(context, root, listed);
    let meant = match written.split_once(':') {
        None if agents.iter().any(|agent| agent == written) => Some(written),
        // An agent in a subfolder has the folder in its name.
        Some((prefix, name))
            if prefix == plugin
                && !name.contains(':')
                && agents.iter().all(|agent| agent != name) =>
        {
            typos::nearest(name, agents.iter().map(String::as_str))
        }
        _ => return,
    };
    // Without a manifest, the marketplace's entry may list more agents.
    if meant.is_none() && manifest.unreadable.is_some() {
        return;
    }
    let meant = meant.map(|name| format!("{plugin}:{name}"));
    let message = format!(
        "Claude Code knows no agent {}, so it runs the skill in the general-purpose agent, with every tool{}",
        code(written),
        did_you_mean(meant.as_deref())
    );
    out.add(entry.value.span, message).fix(|| {
        let edits = edits::set_text(context, entry, meant.as_ref()?);
        Some(Fix::new(Applicability::Unsafe, format!("Change to {}", code(&meant?)), edits))
    });
}

/// The names of the agents in `agents/`, and in the files that the manifest lists.
fn agent_names<'a>(
    context: &Context,
    plugin: &Path,
    listed: impl Iterator<Item = &'a str>,
) -> Vec<String> {
    let folder = plugin.join("agents");
    let listing = context.workspace.files.listing(&folder).unwrap_or_default();
    let files = listing
        .entries()
        .iter()
        .map(|entry| folder.join(&entry.name))
        .chain(listed.map(|path| paths::join(plugin, path)));
    let readable =
        files.filter(|file| paths::is_markdown(file) && context.file.is_inside_workspace(file));
    let name = |file: std::path::PathBuf| {
        let stem = paths::split_extension(paths::file_name(&file)).0;
        context.workspace.document(&file).field_text("name").unwrap_or(stem).to_string()
    };
    readable.map(name).collect()
}
