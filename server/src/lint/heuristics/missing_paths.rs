//! How likely it is that a path which leads nowhere was meant to name a file of the skill.

use super::file_names::is_template_path;
use super::path_cues::{self, PathCues};
use super::plugins::teaches_plugins;
use crate::document::reference::{Base, Form, Reference};
use crate::lint::context::Context;
use crate::spec::fields::CONVENTIONAL_FOLDERS;
use crate::syntax::markdown::LinkKind;
use crate::syntax::paths::has_known_extension;
use crate::syntax::substitutions::is_interpolation;
use crate::text::paths;

#[derive(Clone, Copy)]
pub enum Confidence {
    High,
    Medium,
    Low,
    /// The reader is told to open a bundled file outside `references/`.
    ToldToRead,
    /// The reader is told to run a script, which may be the project's.
    ToldToRun,
}

/// `None` if the path is most likely an example, an output or a file of the user's project.
pub fn confidence(context: &Context, reference: &Reference) -> Option<Confidence> {
    let written = reference.path.of(context.text).trim_start_matches("./");
    let path =
        missing_part_in_skill(context, written).filter(|_| !reference.is_link()).unwrap_or(written);
    let folder = path.split_once(['/', '\\']).map_or("", |(folder, _)| folder);
    match reference.form {
        Form::Link(kind) => of_link(context, reference, kind, path, folder),
        Form::Field => None,
        // `unreplaced-variable` reports the variable for the skill's folder there.
        Form::Hook => (reference.base == Base::Plugin && has_known_extension(path))
            .then_some(Confidence::High),
        _ if reference.base == Base::Plugin
            && is_about_another_plugin(context, reference, folder) =>
        {
            None
        }
        _ if !context.is_skill_file() || !has_known_extension(path) => None,
        _ => match of_mention(context, reference, path, folder)? {
            Confidence::ToldToRun if folder == "scripts" && names_own_script(context, path) => {
                Some(Confidence::High)
            }
            confidence => Some(confidence),
        },
    }
}

/// A skill that shows how to write a plugin has such paths in its samples.
fn is_about_another_plugin(context: &Context, reference: &Reference, folder: &str) -> bool {
    let has_folder = || {
        context
            .resolver
            .plugin_root()
            .is_some_and(|root| context.workspace.is_folder(&root.join(folder)))
    };
    teaches_plugins(context) || (reference.form == Form::OtherBlock && !has_folder())
}

/// Whether a variable says that the path starts in the skill or in its plugin.
fn is_anchored(reference: &Reference) -> bool {
    matches!(reference.base, Base::Skill | Base::Plugin)
}

/// Whether the file names another script in the folder of `path`, and the skill has that script. The
/// folder is then the skill's, and not that of the user's project.
fn names_own_script(context: &Context, path: &str) -> bool {
    let Some(skill) = context.skill else { return false };
    let missing = paths::join(&skill.root, path);
    let folder = paths::parent(&missing);
    let listing = context.workspace.files.listing(folder).unwrap_or_default();
    listing
        .entries()
        .iter()
        .any(|entry| !entry.item.is_folder && context.references_file(&folder.join(&entry.name)))
}

fn of_link(
    context: &Context,
    reference: &Reference,
    kind: LinkKind,
    path: &str,
    folder: &str,
) -> Option<Confidence> {
    let is_conventional = CONVENTIONAL_FOLDERS.contains(&folder);
    // `[text](link)` and `[1,2](MON)` are no paths.
    if !has_known_extension(path) && !path.ends_with('/') && !is_conventional {
        return None;
    }
    if context.is_skill_file() {
        let is_certain = is_conventional || folder == ".." || is_anchored(reference);
        return match kind {
            LinkKind::Html => is_conventional.then_some(Confidence::Medium),
            _ => Some(if is_certain { Confidence::High } else { Confidence::Medium }),
        };
    }
    let own = context.path_in_skill().to_lowercase();
    match kind {
        LinkKind::Html => None,
        _ if is_template_path(&own) => None,
        LinkKind::Image if !is_conventional && folder != ".." => Some(Confidence::Medium),
        _ => Some(if own.starts_with("reference") { Confidence::High } else { Confidence::Medium }),
    }
}

fn of_mention(
    context: &Context,
    reference: &Reference,
    path: &str,
    folder: &str,
) -> Option<Confidence> {
    let is_conventional = CONVENTIONAL_FOLDERS.contains(&folder);
    let is_about_skill = is_conventional || folder == ".." || is_anchored(reference);
    if !is_about_skill || path_cues::is_placeholder_path(path) {
        return None;
    }
    let around = PathCues::of(context.text, reference);
    let is_not_bundled = || {
        around.is_example()
            || around.is_created()
            || around.is_conditional()
            || around.has_possessive()
            || belongs_to_other_skill(context, reference)
    };
    let brace =
        reference.span.start + usize::from(reference.span.of(context.text).starts_with('$'));
    let confidence = match reference.form {
        _ if around.is_commented_out(reference.form) => return None,
        Form::ToolPattern if is_anchored(reference) => return Some(Confidence::High),
        Form::ToolPattern => return (folder == "scripts").then_some(Confidence::ToldToRun),
        Form::OtherBlock if is_interpolation(context.text, brace) => return None,
        Form::ShellBlock | Form::OtherBlock if is_anchored(reference) => {
            return Some(Confidence::High);
        }
        _ if is_anchored(reference) => Confidence::High,
        Form::ShellBlock => {
            return (path.contains("scripts/") && around.is_run()).then_some(Confidence::ToldToRun);
        }
        Form::Command if path.contains("scripts/") && around.is_run() => Confidence::ToldToRun,
        Form::Code | Form::Prose if folder == ".." => {
            path.ends_with(".md").then_some(Confidence::Low)?
        }
        Form::Code | Form::Prose if folder.starts_with("reference") => {
            if around.has_cue() {
                Confidence::High
            } else {
                Confidence::Low
            }
        }
        Form::Code | Form::Prose if around.has_cue() => Confidence::ToldToRead,
        Form::Code | Form::Prose if folder == "scripts" && around.is_told_to_run() => {
            Confidence::ToldToRun
        }
        _ => return None,
    };
    (!is_not_bundled()).then_some(confidence)
}

/// The end of a path that goes through the skill's folder, as `.claude/skills/NAME/scripts/run.py`
/// does, if the skill has no such file.
pub fn missing_part_in_skill<'a>(context: &Context, path: &'a str) -> Option<&'a str> {
    let skill = context.skill?;
    let mut starts = [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1));
    let rest =
        starts.find_map(|at| path[at..].strip_prefix(skill.folder_name())?.strip_prefix('/'))?;
    let is_conventional = CONVENTIONAL_FOLDERS.contains(&rest.split('/').next()?);
    (is_conventional && context.resolver.follow(&skill.root, rest).target().is_none())
        .then_some(rest)
}

/// Whether this line or the previous line names a sibling skill that has the file.
fn belongs_to_other_skill(context: &Context, reference: &Reference) -> bool {
    let Some(siblings) = context.siblings() else { return false };
    let path = reference.path.of(context.text);
    let mut named = path_cues::names_near(context.text, reference.span)
        .flat_map(|word| siblings.others_with_name(word));
    named.any(|other| context.workspace.is_file(&paths::join(other.root(), path)))
}
