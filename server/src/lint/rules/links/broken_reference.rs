use super::intent::{self, Surroundings};
use super::{literal_links, repairs, suggestion};
use crate::document::reference::{Base, Form, Reference};
use crate::lint::edits::exclude_folder;
use crate::lint::rules::prelude::*;
use crate::spec::fields::CONVENTIONAL_FOLDERS;
use crate::syntax::markdown::LinkKind;
use crate::syntax::paths::has_known_extension;
use crate::text::paths;
use crate::workspace::resolve::Resolution;

pub static RULE: Rule = Rule {
    name: "broken-reference",
    level: Level::Warning,
    aliases: super::ALIASES,
    summary: "A path names a file that is not there.",
    explanation: "Many paths in a skill are examples, outputs or files of the user's project, so \
                  the level follows the evidence. A warning: a link into a conventional folder or \
                  `../`, a link in a file under `references/`, a path after a variable for the \
                  skill's folder, or a `references/` path that the reader is told to open. Info: \
                  other links, and other conventional folders. A hint: a script that is run. In \
                  strict mode, a bundled file that the reader is told to run or read is a warning. \
                  Examples (\"e.g.\"), outputs (\"save to\"), conditions (\"if it exists\") and \
                  other skills' files are left alone. List files made at run time in \
                  `ignore-references`.",
    fix: Some(
        "points at the file that was plainly meant (unsafe): the same path with more or fewer \
         `../`, the named skill at its real place, a file that has moved within the skill, or one \
         whose name is mistyped. An editor also offers to create the file, or to exclude the folder.",
    ),
    example: Example::body(
        "Read [the tables](references/tabels.md).",
        "Read [the tables](references/tables.md).",
        &[super::TABLES],
    ),
    scope: Scope::File(&[Role::SkillFile, Role::Bundled], check),
};

fn check(context: &Context, out: &mut Findings) {
    let is_strict = context.is_skill_file() && context.settings.strict();
    for (reference, resolution) in context.references() {
        let is_inline_link =
            matches!(reference.form, Form::Link(LinkKind::Inline | LinkKind::Image));
        let fails_strict = is_strict && is_inline_link;
        let level = match resolution {
            Resolution::Missing if fails_strict => Some(Level::Warning),
            Resolution::Missing => level_of(context, reference),
            _ => None,
        };
        let is_found_above = || context.resolver.resolve_from_above(reference).target().is_some();
        let Some(level) = level.filter(|_| !is_found_above()) else { continue };
        let path = reference.decoded(context.text);
        if !context.settings.ignores_reference(&path) {
            let meant =
                if out.is_full() { None } else { suggestion::meant_path(context, reference) };
            let advice = repairs::advice(context, reference, meant.as_deref());
            let real_folder = context.real_folder_if_linked();
            let is_right_at_source = real_folder
                .is_some_and(|real| context.resolver.follow(&real, &path).target().is_some());
            let (level, advice) = match is_right_at_source {
                true => (
                    level.min(Level::Info),
                    " from here; it does from the file that this symlink leads to".into(),
                ),
                false => (level, advice),
            };
            out.add(reference.path, format!("{} does not exist{advice}", code(&path)))
                .level(level)
                .fails_strict_if(fails_strict)
                .fix(|| Some(repairs::use_path(context, reference, &meant?)))
                .manual_fixes(|| repairs::create_file(context, reference))
                .manual_fixes(|| exclude_folder(context));
        }
    }
    if is_strict {
        literal_links::check(context, out);
    }
}

fn level_of(context: &Context, reference: &Reference) -> Option<Level> {
    let path = reference.path.of(context.text).trim_start_matches("./");
    let folder = path.split_once(['/', '\\']).map_or("", |(folder, _)| folder);
    match reference.form {
        Form::Link(kind) => level_of_link(context, reference, kind, path, folder),
        Form::Field => None,
        _ if !context.is_skill_file() || !has_known_extension(path) => None,
        _ => level_of_mention(context, reference, path, folder),
    }
}

fn level_of_link(
    context: &Context,
    reference: &Reference,
    kind: LinkKind,
    path: &str,
    folder: &str,
) -> Option<Level> {
    let is_conventional = CONVENTIONAL_FOLDERS.contains(&folder);
    // `[text](link)` and `[1,2](MON)` are no paths.
    if !has_known_extension(path) && !path.ends_with('/') && !is_conventional {
        return None;
    }
    if context.is_skill_file() {
        let is_certain = is_conventional || folder == ".." || reference.base == Base::Skill;
        return match kind {
            LinkKind::Html => is_conventional.then_some(Level::Info),
            _ => Some(if is_certain { Level::Warning } else { Level::Info }),
        };
    }
    let own = context.path_in_skill().to_lowercase();
    match kind {
        LinkKind::Html => None,
        _ if is_pattern_for_output(&own) => None,
        LinkKind::Image if !is_conventional && folder != ".." => Some(Level::Info),
        _ => Some(if own.starts_with("reference") { Level::Warning } else { Level::Info }),
    }
}

/// The links of a template belong to the document that will be made from it.
pub fn is_pattern_for_output(path_in_skill: &str) -> bool {
    let path_in_skill = path_in_skill.to_lowercase();
    ["template", "example", "sample", "assets/", "evals/", "fixture"]
        .iter()
        .any(|word| path_in_skill.contains(word))
}

fn level_of_mention(
    context: &Context,
    reference: &Reference,
    path: &str,
    folder: &str,
) -> Option<Level> {
    let is_conventional = CONVENTIONAL_FOLDERS.contains(&folder);
    let is_about_skill = is_conventional || folder == ".." || reference.base == Base::Skill;
    if !(is_about_skill || is_missing_once_installed(context, path)) || intent::is_stand_in(path) {
        return None;
    }
    let around = Surroundings::of(context.text, reference);
    let is_excused = || {
        around.is_example()
            || around.is_created()
            || around.is_conditional()
            || around.has_possessive()
            || belongs_to_other_skill(context, reference)
    };
    // Publishing must not ship a skill without the files that it sends the reader to.
    let told = if context.settings.strict() { Level::Warning } else { Level::Hint };
    let level = match reference.form {
        Form::OtherBlock if is_programs_own(context.text, reference) => return None,
        Form::ShellBlock | Form::OtherBlock if reference.base == Base::Skill => {
            return Some(Level::Warning);
        }
        _ if reference.base == Base::Skill => Level::Warning,
        Form::ShellBlock => {
            return (path.contains("scripts/") && around.is_run()).then_some(told);
        }
        Form::Command if path.contains("scripts/") && around.is_run() => told,
        Form::Code | Form::Prose if folder == ".." => {
            path.ends_with(".md").then_some(Level::Hint)?
        }
        Form::Code | Form::Prose if folder.starts_with("reference") => {
            if around.has_cue() {
                Level::Warning
            } else {
                Level::Hint
            }
        }
        Form::Code | Form::Prose if around.has_cue() => told.max(Level::Info),
        Form::Code | Form::Prose if folder == "scripts" && around.is_told_to_run() => told,
        _ => return None,
    };
    (!is_excused()).then_some(level)
}

/// `${baseDir}/a.txt` in JavaScript, or `f"{baseDir}/a.txt"` in Python.
fn is_programs_own(text: &str, reference: &Reference) -> bool {
    let (before, written) = (&text[..reference.span.start], reference.span.of(text));
    written.starts_with("${baseDir}")
        || (written.starts_with('{') && (before.ends_with("f\"") || before.ends_with("f'")))
}

/// A script named by the place where the skill will be, as in `.claude/skills/NAME/scripts/run.py`.
fn is_missing_once_installed(context: &Context, path: &str) -> bool {
    let Some(((before, script), skill)) = path.split_once("/scripts/").zip(context.skill) else {
        return false;
    };
    before.rsplit('/').next() == Some(skill.folder_name())
        && context.resolver.follow(&skill.root, &format!("scripts/{script}")).target().is_none()
}

/// This line or the one before names a sibling skill that has the file.
fn belongs_to_other_skill(context: &Context, reference: &Reference) -> bool {
    let Some(siblings) = context.siblings() else { return false };
    let path = reference.path.of(context.text);
    let mut named = intent::names_near(context.text, reference.span)
        .flat_map(|word| siblings.others_answering_to(word));
    named.any(|other| context.workspace.is_file(&paths::join(other.root(), path)))
}
