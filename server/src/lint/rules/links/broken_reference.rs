use super::{literal_links, repairs};
use crate::document::reference::{Form, Reference};
use crate::lint::edits::exclude_folder;
use crate::lint::heuristics::missing_paths::{Confidence, confidence};
use crate::lint::heuristics::path_suggestion::suggest_path;
use crate::lint::heuristics::samples::Samples;
use crate::lint::rules::prelude::*;
use crate::syntax::markdown::LinkKind;
use crate::workspace::resolve::Resolution;

pub static RULE: Rule = Rule {
    name: "broken-reference",
    level: Level::Warning,
    aliases: super::ALIASES,
    summary: "A path names a file that is not there.",
    explanation: "Many paths in a skill are examples, outputs or files of the user's project, so \
                  the level follows the evidence. A warning: a link into a conventional folder or \
                  `../`, a link in a file under `references/`, a path after a variable for the \
                  skill's folder, a `references/` path that the reader is told to open, or a script \
                  that is run or allowed beside others that the skill has. Info: other links, other \
                  conventional folders, and a link with a bare space. A hint: any other script that \
                  is run. In strict mode, a bundled file that the reader is told to run or read is a \
                  warning. Examples (\"e.g.\"), outputs (\"save to\"), conditions (\"if it exists\"), \
                  comments and other skills' files are left alone. List files made at run time in \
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

fn check(context: &Context, out: &mut FindingSink) {
    let samples = Samples::of(context.document);
    for (reference, resolution) in context.references() {
        if matches!(resolution, Resolution::Missing)
            && !(reference.is_link() && samples.contain(reference))
        {
            check_missing(context, reference, out);
        } else if resolution.target().is_some() && reference.has_bare_space(context.text) {
            out.add(
                reference.span,
                "This link has a space, so GitHub and editors show it as plain text",
            )
            .help("Write `%20` for each space")
            .level(Level::Info)
            .fails_strict_if(context.is_skill_file())
            .fix(|| {
                let encoded = reference.span.of(context.text).replace(' ', "%20");
                Some(Fix::safe_edit("Encode the spaces", Edit::replace(reference.span, encoded)))
            });
        }
    }
    if context.is_skill_file() {
        literal_links::check(context, out);
    }
}

fn check_missing(context: &Context, reference: &Reference, out: &mut FindingSink) {
    let fails_strict = context.is_skill_file()
        && matches!(reference.form, Form::Link(LinkKind::Inline | LinkKind::Image));
    let confidence = confidence(context, reference);
    let (mut level, mut strict_level) = match confidence {
        Some(Confidence::High) => (Level::Warning, Level::Warning),
        Some(Confidence::Medium) => (Level::Info, Level::Info),
        Some(Confidence::Low) => (Level::Hint, Level::Hint),
        // Publishing must not ship a skill without the files that it sends the reader to.
        Some(Confidence::ToldToRead) => (Level::Info, Level::Warning),
        Some(Confidence::ToldToRun) => (Level::Hint, Level::Warning),
        None if fails_strict => (Level::Error, Level::Error),
        None => return,
    };
    let path = reference.decoded(context.text);
    if context.resolver.resolve_from_ancestors(reference).target().is_some()
        || context.settings.ignores_reference(&path)
    {
        return;
    }
    let meant = if out.is_full() { None } else { suggest_path(context, reference) };
    // The file that was meant shows that the link is no example.
    if meant.is_some() && context.is_skill_file() && reference.is_link() {
        level = level.max(Level::Warning);
    }
    let mut advice = format!(
        ", so an agent cannot open it{}",
        repairs::advice(context, reference, meant.as_deref())
    );
    if meant.is_none() {
        advice += ". Correct the path, or add the file";
    }
    if let Some(folder) = context.symlink_target_folder()
        && context.resolver.follow(&folder, &path).target().is_some()
    {
        (level, strict_level) = (level.min(Level::Info), strict_level.min(Level::Info));
        advice = " from here, though it does from the file that this symlink leads to".into();
    }
    out.add(reference.path, format!("{} does not exist{advice}", code(&path)))
        .level(level)
        .strict_level(strict_level)
        .fails_strict_if(fails_strict)
        .strict_only_if(confidence.is_none())
        .fix(|| Some(repairs::use_path(context, reference, &meant?)))
        .manual_fixes(|| repairs::create_file(context, reference))
        .manual_fixes(|| exclude_folder(context));
}
