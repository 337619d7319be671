use std::path::Path;

use rustc_hash::FxHashSet;

use crate::compat::plugins::{FaultKind, Plugin, may_contain_skill};
use crate::document::manifest::{ListedPath, ListedPlugin, Manifest};
use crate::lint::heuristics::plugins::lack_of_skills;
use crate::lint::rules::prelude::*;
use crate::spec::clients::labels;
use crate::spec::fields::{SKILL_FILE, SKILLS_FOLDER};
use crate::spec::manifests::CLAUDE_PLUGIN_FOLDER;
use crate::syntax::json;
use crate::text::paths;
use crate::text::typos::is_typo_of;
use crate::text::words::{did_you_mean, only};
use crate::workspace::resolve::Resolution;
use std::cell::LazyCell;

pub static RULE: Rule = Rule {
    name: "broken-manifest-path",
    level: Level::Warning,
    aliases: &[],
    summary: "A `source` or a `skills` entry in a manifest does not lead where it must.",
    explanation: "A `source` must be a folder with a plugin in it. A `skills` entry must be a folder \
                  of the plugin that is a skill or holds some. Claude Code and Codex want `./` before \
                  both. No client warns of a stale entry, and the message says what each does \
                  instead. An absent `./skills` is only an info. Remote sources are left alone.",
    fix: Some(
        "adds the `./`, drops the file's name or corrects the case. It points a stale entry at the \
         skill that was plainly meant (unsafe).",
    ),
    example: Example::file(
        super::PLUGIN,
        "{ \"name\": \"sea\", \"skills\": [\"./skills/tidse\"] }\n",
        "{ \"name\": \"sea\", \"skills\": [\"./skills/tides\"] }\n",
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
}

fn check(context: &Context, out: &mut FindingSink) {
    let (manifest, faults) = (context.document.manifest(), context.manifest_faults());
    let mut reported = FxHashSet::default();
    for listed in &manifest.plugins {
        let loss = LazyCell::new(|| loss(context, listed));
        for (path, problem) in problems(context, listed) {
            reported.insert(report_span(path));
            let is_source = listed.source.as_ref().is_some_and(|source| source.span == path.span);
            report(
                context,
                path,
                &problem,
                if is_source { ", so the plugin cannot be installed" } else { &loss },
                out,
            );
        }
    }
    for shared in
        faults.of_kind(FaultKind::Path).filter(|shared| reported.insert(shared.fault.span))
    {
        super::report_fault(shared, out);
    }
    for listed in &manifest.plugins {
        let Some(source) = &listed.source else { continue };
        if listed.skills.iter().chain([source]).all(|path| !reported.contains(&report_span(path))) {
            check_content(context, listed, source, out);
        }
    }
}

fn problems<'a>(context: &Context, listed: &'a ListedPlugin) -> Vec<(&'a ListedPath, PathProblem)> {
    let (manifest, faults) = (context.document.manifest(), context.manifest_faults());
    if let Some(source) = &listed.source {
        if let Some(problem) = check_folder(context, source) {
            // With a `pluginRoot`, clients differ on where a source leads.
            let is_found = faults.at(report_span(source)).is_none()
                && plugins_of(context, listed).next().is_some();
            let has_two_readings =
                manifest.json.get("metadata").get("pluginRoot").is_present() && source.base == 0;
            let is_missing = matches!(problem, PathProblem::Missing);
            return if is_missing && has_two_readings && is_found {
                Vec::new()
            } else {
                vec![(source, problem)]
            };
        }
        // A submodule that is not checked out is an empty folder.
        let listing = context.workspace.files.listing(&manifest.bases[listed.folder]);
        if listing.is_none_or(|listing| listing.entries().is_empty()) {
            return Vec::new();
        }
    }
    let is_claude_plugin = paths::file_name(context.document.folder()) == CLAUDE_PLUGIN_FOLDER;
    let problem = |path: &ListedPath| match check_folder(context, path) {
        // What other clients make of a file's path is not known.
        Some(PathProblem::NamesSkillFile | PathProblem::NotAFolder) if !is_claude_plugin => None,
        None if !path.text.contains('*')
            && !may_contain_skill(context.workspace, &manifest.locate(path), None) =>
        {
            Some(PathProblem::NoSkill)
        }
        problem => problem,
    };
    listed.skills.iter().filter_map(|path| Some((path, problem(path)?))).collect()
}

fn check_folder(context: &Context, path: &ListedPath) -> Option<PathProblem> {
    let base = &context.document.manifest().bases[path.base];
    match context.resolver.follow(base, &path.text) {
        // The clients that are modelled take a wildcard for a name.
        Resolution::Missing if !path.text.contains('*') || context.manifest_faults().is_read => {
            Some(PathProblem::Missing)
        }
        Resolution::Found(target) | Resolution::Miscased(target, _) if !target.is_folder => {
            let is_skill_file = paths::file_name(&target.path).eq_ignore_ascii_case(SKILL_FILE);
            Some(if is_skill_file { PathProblem::NamesSkillFile } else { PathProblem::NotAFolder })
        }
        Resolution::Miscased(_, on_disk) => Some(PathProblem::Miscased(on_disk)),
        _ => None,
    }
}

/// The plugin as each client reads it.
fn plugins_of<'a>(context: &'a Context, listed: &ListedPlugin) -> impl Iterator<Item = &'a Plugin> {
    context.manifest_faults().plugins_at(listed.entry)
}

fn report_span(path: &ListedPath) -> Span {
    if path.span.is_empty() { quotes_of(path) } else { path.span }
}

fn quotes_of(path: &ListedPath) -> Span {
    Span::new(path.span.start - 1, path.span.end + 1)
}

fn report(
    context: &Context,
    path: &ListedPath,
    problem: &PathProblem,
    loss: &str,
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
    };
    let is_guess = matches!(problem, PathProblem::Missing);
    let problem = format!("{} {what}", code(&path.text));
    let shared = context.manifest_faults().at(report_span(path));
    let mut message =
        shared.map_or_else(|| problem.clone() + loss, |shared| shared.message(&problem));
    message += &did_you_mean(replacement.as_deref().filter(|_| is_guess));
    // Plugin templates list `./skills` even where there are no skills, so that is only an info.
    let is_template_default =
        path.text.trim_matches(['.', '/']) == SKILLS_FOLDER && replacement.is_none();
    let level = match context.settings.is_list_of_skills(&context.document.path) {
        _ if is_template_default => Level::Info,
        true => Level::Error,
        false => Level::Warning,
    };
    out.add(report_span(path), message)
        .level(shared.map_or(level, |shared| shared.level.max(level)))
        .fix(|| {
            let replacement = replacement?;
            let edit = Edit::replace(quotes_of(path), json::quote(&replacement));
            let applicability = if is_guess { Applicability::Unsafe } else { Applicability::Safe };
            Some(Fix::new(applicability, format!("Change to {}", code(&replacement)), vec![edit]))
        });
}

/// What follows from a path that no client refuses, as further sentences.
fn loss(context: &Context, listed: &ListedPlugin) -> String {
    let empty =
        plugins_of(context, listed).filter(|plugin| !plugin.may_have_skills(context.workspace));
    match &Vec::from_iter(empty.map(|plugin| plugin.client.id))[..] {
        [] => ". Clients skip it without a word".into(),
        ids => format!(
            ". Clients skip it without a word, which leaves the plugin with no skill in {}",
            labels(ids)
        ),
    }
}

/// Reports a `source` that a target can install, but that then has no skill.
fn check_content(
    context: &Context,
    listed: &ListedPlugin,
    source: &ListedPath,
    out: &mut FindingSink,
) {
    let targets = plugins_of(context, listed)
        .filter(|plugin| context.manifest_faults().is_target(plugin.client));
    let empty = targets.filter(|plugin| {
        plugin.faults.is_empty()
            && plugin.lost_folders.is_empty()
            && !plugin.may_have_skills(context.workspace)
    });
    let empty: Vec<&Plugin> = empty.collect();
    let Some((level, lack)) =
        empty.first().and_then(|plugin| lack_of_skills(context.workspace, plugin))
    else {
        return;
    };
    let ids: Vec<&str> = empty.iter().map(|plugin| plugin.client.id).collect();
    out.add(
        report_span(source),
        format!("{} yields no skill in {}. {lack}", code(&source.text), labels(&ids)),
    )
    .level(level)
    .help("Name the folder that has `skills/` in it, or list the skills under `skills`");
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
