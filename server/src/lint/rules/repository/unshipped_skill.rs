use crate::compat::discovery::{Location, Omission, SkipReason};
use crate::compat::plugins::Plugin;
use crate::document::Format;
use crate::lint::example::Sample;
use crate::lint::rules::prelude::*;
use crate::refactor::Change;
use crate::spec::clients::labels;
use crate::spec::fields::{SKILL_FILE, SKILLS_FOLDER};
use crate::spec::manifests::CLAUDE_PLUGIN_FOLDER;
use crate::spec::plugins::{EntryUse, SkillsKey};
use crate::syntax::json;
use crate::text::paths;
use crate::workspace::Skill;

const TEXT: &str = "---\nname: waves\ndescription: Reads swell charts.\n---\n";

pub static RULE: Rule = Rule {
    name: "unshipped-skill",
    level: Level::Warning,
    aliases: &[],
    summary: "A skill lies in a plugin, but a client that installs the plugin does not get it.",
    explanation: "It is a warning if a command of the same name hides the skill, if installing \
                  drops its symlink, or if the plugin has no other skill. A skill that `skills` \
                  leaves out, or that lies too deep, may be a draft, so that is an info. The clients \
                  are the named targets, or else those that the plugin has a manifest for.",
    fix: Some("in an editor, adds the skill to the manifest."),
    example: Some(Example {
        bad: Sample::File("skills/sea/waves/SKILL.md", TEXT),
        good: Sample::File("skills/waves/SKILL.md", TEXT),
        other_files: &[(super::PLUGIN, "{ \"name\": \"sea\" }\n")],
    }),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let Some(skill) = context.skill else { return };
    let mut omissions = Vec::new();
    for (client, location) in &context.client_issues().misses {
        if let Location::Omitted(omission) = location {
            omissions.extend(
                level_of(context, skill, omission)
                    .map(|(level, plugin)| (level, client.id, omission, plugin)),
            );
        }
    }
    omissions.sort_by_key(|(level, ..)| std::cmp::Reverse(*level));
    let Some(&(level, _, omission, plugin)) = omissions.first() else { return };
    let fact = omission.describe(context.workspace);
    let alike =
        omissions.iter().filter(|(_, _, other, _)| other.describe(context.workspace) == fact);
    let ids: Vec<&str> = alike.map(|(_, id, ..)| *id).collect();
    let verb = if ids.len() == 1 { "does" } else { "do" };
    let finding = out
        .add(
            context.document.first_line(),
            format!("The skill has {fact}, so {} {verb} not get it", labels(&ids)),
        )
        .level(level);
    match omission {
        Omission::Skipped(.., SkipReason::Command(_)) => {
            finding.help("Rename one of the two, or merge the command into the skill, which can be typed as a command too")
        }
        Omission::Skipped(.., SkipReason::LinkedFolder | SkipReason::LinkedFile) => {
            finding.help("Put a copy in the plugin, in place of the symlink")
        }
        _ => finding
            .help("If it is to be shipped, list it under `skills` in the manifest")
            .manual_fixes(|| add_to_manifest(context, skill, plugin)),
    };
}

/// `None` if the rules about manifests report the cause, or the skill is not meant for the plugin.
fn level_of<'a>(
    context: &Context,
    skill: &Skill,
    omission: &'a Omission,
) -> Option<(Level, &'a Plugin)> {
    let workspace = context.workspace;
    let is_manifest = |path: &String| Format::of(path.as_ref()) == Format::Manifest;
    let plugin = match omission {
        // `unlisted-skill` reports this.
        Omission::LeftOut(_)
            if context
                .settings
                .house
                .listed_in
                .as_ref()
                .is_some_and(|lists| lists.iter().any(is_manifest)) =>
        {
            return None;
        }
        Omission::Skipped(
            plugin,
            _,
            SkipReason::Command(_) | SkipReason::LinkedFolder | SkipReason::LinkedFile,
        ) => {
            return Some((Level::Warning, plugin));
        }
        Omission::Skipped(plugin, _, SkipReason::TooDeep(_) | SkipReason::BelowRootFile)
        | Omission::LeftOut(plugin) => plugin,
        _ => return None,
    };
    let is_among_skills = [SKILLS_FOLDER, CLAUDE_PLUGIN_FOLDER]
        .iter()
        .any(|name| paths::is_within(&skill.root, &plugin.folder.join(name)))
        || plugin.skill_folders.iter().any(|folder| paths::parent(folder) == skill.parent());
    let is_sample = Skill::at_or_above(workspace, skill.parent()).is_some_and(|outer| {
        outer.root != plugin.folder && outer.root != plugin.folder.join(SKILLS_FOLDER)
    });
    // A repository may keep a variant of a skill for each client.
    let has_variant = || {
        plugin
            .skill_folders
            .iter()
            .any(|folder| workspace.is_file(&folder.join(skill.folder_name()).join(SKILL_FILE)))
    };
    if !is_among_skills || is_sample || has_variant() {
        return None;
    } else if plugin.may_have_skills(workspace) {
        return Some((Level::Info, plugin));
    }
    let has_broken_path = plugin
        .skill_folders
        .iter()
        .any(|folder| !folder.ends_with(SKILLS_FOLDER) && !workspace.is_folder(folder));
    (plugin.entry.is_none() && !has_broken_path).then_some((Level::Warning, plugin))
}

fn add_to_manifest(context: &Context, skill: &Skill, plugin: &Plugin) -> Option<Fix> {
    let entry = plugin.entry.as_ref().filter(|entry| {
        plugin.rules.entry != EntryUse::Ignored
            && (plugin.manifest.is_none()
                || (plugin.rules.entry == EntryUse::Merged
                    && entry.json().get("skills").is_present()))
    });
    let (document, object) = match entry {
        Some(entry) => (&entry.marketplace, entry.json()),
        None => plugin
            .manifest
            .as_ref()
            .filter(|own| own.folder() != plugin.folder)
            .map(|own| (own, &own.manifest().json))?,
    };
    let (list, path) = (
        object.get("skills"),
        json::quote(&format!("./{}", paths::relative(&plugin.folder, &skill.root))),
    );
    let edit = if list.is_list() {
        list.append(&document.text, &path)
    } else if list.text().is_some() {
        Edit::replace(list.span, format!("[{}, {path}]", list.span.of(&document.text)))
    } else if plugin.rules.skills_key == SkillsKey::Adds && !list.is_present() {
        // Other clients read this key too, and take it in place of `skills/`.
        object.append(&document.text, &format!("\"skills\": [\"./{SKILLS_FOLDER}\", {path}]"))
    } else {
        return None;
    };
    let mut files = Change::default();
    files.edit(document, [edit]);
    let title = format!("Add it to the plugin {}", code(&plugin.name));
    let may_write = context.file.is_inside_workspace(&document.path)
        && context.workspace.protection(&document.path).is_none();
    may_write.then(|| Fix { files, ..Fix::new(Applicability::Manual, title, Vec::new()) })
}
