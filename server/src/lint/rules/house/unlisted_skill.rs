use std::path::PathBuf;
use std::sync::Arc;

use crate::document::manifest::ListedPlugin;
use crate::document::{Document, Format};
use crate::lint::example::Sample;
use crate::lint::rules::prelude::*;
use crate::refactor::Change;
use crate::spec::fields::SKILLS_FOLDER;
use crate::spec::manifests::PLUGIN_FILE;
use crate::syntax::json;
use crate::text::paths;
use crate::text::typos::is_typo_of;
use crate::text::words::only;
use crate::workspace::Skill;

pub static RULE: Rule = Rule {
    name: "unlisted-skill",
    level: Level::Error,
    aliases: &[],
    summary: "A file of `listed-in` neither names the skill nor leads to it.",
    explanation: "In a plugin's manifest or a marketplace, a path must lead to the skill. In any other \
                  file its name or its folder's name must stand, or a path to its folder. A name of one \
                  word does not count in the middle of a sentence.",
    fix: Some("adds the skill to the `skills` of the manifest that has its siblings (unsafe)."),
    example: Some(Example {
        bad: Sample::File("README.md", "# Skills\n"),
        good: Sample::File("README.md", "# Skills\n\n- `tides`\n"),
        other_files: &[(super::CONFIG, "listed-in = [\"README.md\"]\n")],
    }),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let settings = context.settings;
    let (Some(lists), Some(config), Some(skill)) =
        (&settings.house.listed_in, &settings.file, context.skill)
    else {
        return;
    };
    for written in lists.iter() {
        // `invalid-config` reports a list that cannot be read.
        let Ok(list) = context.workspace.house_list(&config.path, written) else { continue };
        let is_manifest = list.format == Format::Manifest;
        let is_listed = if is_manifest {
            leads_to(context, &list, skill) || has_typo_of(context, &list, skill)
        } else {
            names(context, &list, skill)
        };
        if is_listed {
            continue;
        }
        let message = format!(
            "{} must list every skill, but does not list {}",
            code(written),
            code(skill.folder_name())
        );
        out.add(context.document.name_span().unwrap_or(context.document.first_line()), message)
            .help("Add the skill there")
            .topic(written.clone())
            .related(&list.path, list.first_line(), "The list")
            .fix(|| add_to_manifest(context, Some(&list).filter(|_| is_manifest)?, skill));
    }
}

fn names(context: &Context, list: &Document, skill: &Skill) -> bool {
    let mut names = [skill.folder_name()].into_iter().chain(context.document.field_text("name"));
    // A name with a dot or a space is not one word.
    let is_word = |name: &str| name.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_');
    names.any(|name| match is_word(name) {
        true => list.listed_words().contains(&name.trim_matches(['-', '_']).to_lowercase()),
        false => list.text.contains(name),
    })
}

fn leads_to(context: &Context, list: &Document, skill: &Skill) -> bool {
    let manifest = list.manifest();
    let is_in = |plugin: &ListedPlugin| {
        let folder = &manifest.bases[plugin.folder];
        // `skills` adds to what a plugin has anyway, unless it picks single skills or shares out the marketplace's own.
        let is_selection = lists_sibling(list, plugin, skill)
            || (plugin.entry.is_some() && folder == manifest.root() && !plugin.skills.is_empty());
        let is_in_own_manifest = || {
            let Some(config) = &context.settings.file else { return false };
            let own = folder.join(paths::file_name(list.folder())).join(PLUGIN_FILE);
            context
                .workspace
                .house_file(&config.path, &own)
                .is_ok_and(|own| leads_to(context, &own, skill))
        };
        skill_paths(list, plugin).any(|path| paths::is_within(&skill.file, &path))
            || (paths::is_within(&skill.root, folder)
                && !is_selection
                && (skill.root == *folder
                    || paths::is_within(&skill.root, &folder.join(SKILLS_FOLDER))
                    || (plugin.entry.is_some() && is_in_own_manifest())))
    };
    manifest.plugins.iter().any(is_in)
}

/// `broken-manifest-path` reports such a path, and corrects it.
fn has_typo_of(context: &Context, list: &Document, skill: &Skill) -> bool {
    let mut paths = list.manifest().plugins.iter().flat_map(|plugin| skill_paths(list, plugin));
    paths.any(|path| {
        paths::parent(&path) == skill.parent()
            && is_typo_of(paths::file_name(&path), skill.folder_name())
            && !context.workspace.exists(&path)
    })
}

fn skill_paths<'a>(
    list: &'a Document,
    plugin: &'a ListedPlugin,
) -> impl Iterator<Item = PathBuf> + 'a {
    plugin.skills.iter().map(|path| list.manifest().locate(path))
}

fn lists_sibling(list: &Document, plugin: &ListedPlugin, skill: &Skill) -> bool {
    skill_paths(list, plugin).any(|path| paths::parent(&path) == skill.parent())
}

fn add_to_manifest(context: &Context, list: &Arc<Document>, skill: &Skill) -> Option<Fix> {
    let manifest = list.manifest();
    let plugin = only(manifest.plugins.iter().filter(|plugin| lists_sibling(list, plugin, skill)))?;
    let skills =
        plugin.entry.map_or(&manifest.json, |index| &manifest.entries()[index]).get("skills");
    let path = format!("./{}", paths::relative(&manifest.bases[plugin.folder], &skill.root));
    let may_write = skills.is_list()
        && context.file.is_inside_workspace(&list.path)
        && context.workspace.protection(&list.path).is_none();
    may_write.then(|| Fix {
        files: Change::editing(list, vec![skills.append(&list.text, &json::quote(&path))]),
        ..Fix::new(
            Applicability::Unsafe,
            format!("Add {} to {}", code(&path), code(paths::file_name(&list.path))),
            Vec::new(),
        )
    })
}
