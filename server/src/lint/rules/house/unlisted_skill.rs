use std::path::PathBuf;
use std::sync::Arc;

use crate::document::manifest::ListedPlugin;
use crate::document::{Document, Format};
use crate::lint::example::Sample;
use crate::lint::rules::prelude::*;
use crate::refactor::Change;
use crate::spec::fields::SKILLS_FOLDER;
use crate::syntax::json;
use crate::text::paths;
use crate::text::words::only;
use crate::workspace::Skill;

pub static RULE: Rule = Rule {
    name: "unlisted-skill",
    level: Level::Error,
    aliases: &[],
    summary: "A file of `listed-in` neither names the skill nor leads to it.",
    explanation: "In a plugin's manifest or a marketplace, a path must lead to the skill. In any other \
                  file its name or its folder's name must stand, also as part of a path. A name of one \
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
        // `invalid-config` reports a list that cannot be read, and `invalid-manifest` broken JSON.
        let Ok(list) =
            context.workspace.house_file(&config.path, &paths::join(&settings.base, written))
        else {
            continue;
        };
        let is_manifest = list.format == Format::Manifest;
        let is_listed = if is_manifest {
            !list.manifest().json.is_object() || leads_to(&list, skill)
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

fn leads_to(list: &Document, skill: &Skill) -> bool {
    let manifest = list.manifest();
    let is_in = |plugin: &ListedPlugin| {
        let folder = &manifest.bases[plugin.folder];
        // A manifest's own `skills` adds to the folder `skills`, unless it lists that folder's skills one by one.
        let adds_to_default = plugin.entry.is_none() && !lists_sibling(list, plugin, skill);
        skill_paths(list, plugin).any(|path| paths::is_within(&skill.file, &path))
            || (plugin.skills.is_empty() && paths::is_within(&skill.root, folder))
            || (adds_to_default && paths::is_within(&skill.root, &folder.join(SKILLS_FOLDER)))
    };
    manifest.plugins.iter().any(is_in)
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
