use std::path::Path;

use crate::document::manifest::{ListedPath, Manifest, Plugin};
use crate::lint::rules::prelude::*;
use crate::spec::fields::{SKILL_FILE, SKILLS_FOLDER};
use crate::spec::manifests::{self, CLAUDE_PLUGIN_FOLDER, Consequence};
use crate::text::paths;
use crate::text::typos::is_typo_of;
use crate::text::words::{did_you_mean, only};
use crate::workspace::resolve::Resolution;

/// How far below a listed folder a skill is looked for.
const MAX_SKILL_DEPTH: usize = 6;

pub static RULE: Rule = Rule {
    name: "broken-manifest-path",
    level: Level::Warning,
    aliases: &[],
    summary: "A `source` or a `skills` entry in a manifest does not lead where it must.",
    explanation: "A `source` must be a folder. A `skills` entry must be a folder of the plugin that \
                  is a skill or holds some, and in `.claude-plugin` it must start with `./`. No \
                  client warns of a stale entry, and the message says what each does instead. An \
                  absent `./skills` is only an info. Remote sources are left alone.",
    fix: Some(
        "adds the `./`, drops the file's name or corrects the case. It points a stale entry at the \
         skill that was plainly meant (unsafe).",
    ),
    example: Example::file(
        super::PLUGIN,
        "{ \"skills\": [\"./skills/tidse\"] }\n",
        "{ \"skills\": [\"./skills/tides\"] }\n",
    ),
    scope: Scope::File(&[Role::Manifest], check),
};

enum PathProblem {
    Missing,
    /// The path as the disk spells it.
    Miscased(String),
    NotAFolder,
    NamesSkillFile,
    NoSkill,
    LeavesPlugin,
    NoPrefix,
}

fn check(context: &Context, out: &mut FindingSink) {
    let manifest = context.document.manifest();
    let is_claude_plugin = paths::file_name(context.document.folder()) == CLAUDE_PLUGIN_FOLDER;
    for plugin in &manifest.plugins {
        if let Some(source) = &plugin.source {
            if let Some(problem) = check_folder(context, source) {
                report(
                    context,
                    source,
                    &problem,
                    is_claude_plugin.then_some(manifests::DEAD_SOURCE),
                    out,
                );
                continue;
            }
            // A submodule that is not checked out is an empty folder.
            let listing = context.workspace.files.listing(&manifest.bases[plugin.folder]);
            if listing.is_none_or(|listing| listing.entries().is_empty()) {
                continue;
            }
        }
        let problems: Vec<_> = plugin
            .skills
            .iter()
            .map(|path| check_skills_entry(context, path, is_claude_plugin))
            .collect();
        let has_good_path = problems.iter().any(Option::is_none);
        for (path, problem) in plugin.skills.iter().zip(problems) {
            let Some(problem) = problem else { continue };
            report(
                context,
                path,
                &problem,
                is_claude_plugin.then(|| consequence(plugin, &problem, has_good_path)),
                out,
            );
        }
    }
}

fn check_folder(context: &Context, path: &ListedPath) -> Option<PathProblem> {
    let base = &context.document.manifest().bases[path.base];
    match context.resolver.follow(base, &path.text) {
        Resolution::Missing if !path.text.contains('*') => Some(PathProblem::Missing),
        Resolution::Found(target) | Resolution::Miscased(target, _) if !target.is_folder => {
            let is_skill_file = paths::file_name(&target.path).eq_ignore_ascii_case(SKILL_FILE);
            Some(if is_skill_file { PathProblem::NamesSkillFile } else { PathProblem::NotAFolder })
        }
        Resolution::Miscased(_, on_disk) => Some(PathProblem::Miscased(on_disk)),
        _ => None,
    }
}

fn check_skills_entry(
    context: &Context,
    path: &ListedPath,
    is_claude_plugin: bool,
) -> Option<PathProblem> {
    let manifest = context.document.manifest();
    let folder = manifest.locate(path);
    match check_folder(context, path) {
        // What other clients make of a file's path is not known.
        Some(PathProblem::NamesSkillFile | PathProblem::NotAFolder) if !is_claude_plugin => None,
        Some(problem) => Some(problem),
        None if is_claude_plugin && !paths::is_within(&folder, &manifest.bases[path.base]) => {
            Some(PathProblem::LeavesPlugin)
        }
        None if !may_contain_skill(context, &folder, MAX_SKILL_DEPTH) => Some(PathProblem::NoSkill),
        None => (is_claude_plugin && !path.text.starts_with("./")).then_some(PathProblem::NoPrefix),
    }
}

fn may_contain_skill(context: &Context, folder: &Path, depth: usize) -> bool {
    let Some(listing) = context.workspace.files.listing(folder) else { return true };
    let mut inner = listing.entries().iter().filter(|entry| entry.item.is_folder);
    listing.find(SKILL_FILE).is_some()
        || inner.any(|entry| {
            entry.item.is_symlink
                || depth == 0
                || may_contain_skill(context, &folder.join(&entry.name), depth - 1)
        })
}

fn consequence(plugin: &Plugin, problem: &PathProblem, has_good_path: bool) -> &'static str {
    let Consequence { in_plugin, in_marketplace } = match problem {
        PathProblem::NoPrefix => manifests::WITHOUT_PREFIX,
        PathProblem::LeavesPlugin => manifests::LEAVES_PLUGIN,
        _ if has_good_path => manifests::STALE_AMONG_GOOD,
        _ => manifests::NO_GOOD_PATH,
    };
    if plugin.source.is_some() { in_marketplace } else { in_plugin }
}

fn report(
    context: &Context,
    path: &ListedPath,
    problem: &PathProblem,
    consequence: Option<&str>,
    out: &mut FindingSink,
) {
    let manifest = context.document.manifest();
    let (what, replacement) = match problem {
        PathProblem::Missing => (
            "does not exist".into(),
            if out.is_full() { None } else { suggest_path(context, path) },
        ),
        PathProblem::Miscased(on_disk) => {
            (format!("is spelled {} on disk", code(on_disk)), Some(on_disk.clone()))
        }
        PathProblem::NotAFolder => ("is a file, not a folder".into(), None),
        PathProblem::NamesSkillFile => {
            let folder = format_path(manifest, path, paths::parent(&manifest.locate(path)));
            ("names the skill's file, not its folder".into(), Some(folder))
        }
        PathProblem::NoSkill => ("holds no skill".into(), None),
        PathProblem::LeavesPlugin => ("lies outside the plugin".into(), None),
        PathProblem::NoPrefix => ("must start with `./`".into(), Some(prefixed(&path.text))),
    };
    let is_guess = matches!(problem, PathProblem::Missing);
    let mut message = format!("{} {what}", code(&path.text));
    if let Some(consequence) = consequence {
        message += &format!(". As a result, {consequence}");
    }
    message += &did_you_mean(replacement.as_deref().filter(|_| is_guess));
    // Plugin templates list `./skills` even where there are no skills, so that is only an info.
    let is_template_default =
        path.text.trim_matches(['.', '/']) == SKILLS_FOLDER && replacement.is_none();
    let quotes = Span::new(path.span.start - 1, path.span.end + 1);
    let level =
        if is_template_default && matches!(problem, PathProblem::Missing | PathProblem::NoSkill) {
            Level::Info
        } else {
            Level::Warning
        };
    out.add(if path.span.is_empty() { quotes } else { path.span }, message).level(level).fix(
        || {
            let replacement = replacement?;
            let edit = Edit::replace(quotes, serde_json::to_string(&replacement).ok()?);
            let applicability = if is_guess { Applicability::Unsafe } else { Applicability::Safe };
            Some(Fix::new(applicability, format!("Change to {}", code(&replacement)), vec![edit]))
        },
    );
}

/// The only skill of that name elsewhere in the plugin, or the only sibling folder with nearly that
/// name. A folder that the manifest already lists is not suggested.
fn suggest_path(context: &Context, path: &ListedPath) -> Option<String> {
    let (manifest, workspace) = (context.document.manifest(), context.workspace);
    let (base, missing) = (&manifest.bases[path.base], manifest.locate(path));
    let (parent, name) = (paths::parent(&missing), paths::file_name(&missing));
    let is_skill_entry = !is_source(manifest, path);
    let same_name = workspace.skills().with_name(name).map(|skill| skill.root().to_path_buf());
    let moved = only(same_name.filter(|root| is_skill_entry && paths::is_within(root, base)));
    let listing = workspace.files.listing(parent).unwrap_or_default();
    let siblings = listing
        .entries()
        .iter()
        .filter(|entry| entry.item.is_folder && is_typo_of(name, &entry.name));
    let meant = moved.or_else(|| Some(parent.join(&only(siblings)?.name)))?;
    let is_listed =
        manifest.paths().any(|other| other.base == path.base && manifest.locate(other) == meant);
    (!is_listed).then(|| format_path(manifest, path, &meant))
}

/// `folder` as it must be written to replace `path`.
fn format_path(manifest: &Manifest, path: &ListedPath, folder: &Path) -> String {
    let relative = paths::relative(&manifest.bases[path.base], folder);
    if path.base == 0 || !is_source(manifest, path) {
        return prefixed(&relative);
    }
    // Only a source without a leading `.` is relative to the marketplace's `pluginRoot`.
    if relative.is_empty() || relative.starts_with('.') {
        return prefixed(&paths::relative(&manifest.bases[0], folder));
    }
    relative
}

fn prefixed(path: &str) -> String {
    if path == "." { "./".into() } else { format!("./{path}") }
}

fn is_source(manifest: &Manifest, path: &ListedPath) -> bool {
    manifest.plugins.iter().flat_map(|plugin| &plugin.source).any(|own| own.span == path.span)
}
