//! The sentence that stays in place of the extracted sections, and says when to read them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::checks::{SKILL_VARIABLE, follows_skill_variable};
use super::sections::Section;
use crate::document::Role;
use crate::document::reference::Reference;
use crate::document::reference::encode_link;
use crate::text::words::{join, one_line};
use crate::text::{Span, paths};
use crate::workspace::FileContext;

/// The sentence, and the span in it of the words after "when".
pub fn write(
    file: &FileContext,
    sections: &[Section],
    destination: &Path,
    when: Option<&str>,
) -> (String, Span) {
    let link = |target: &Path| {
        let path = paths::relative(file.document.folder(), target);
        format!("[{}]({})", escape(&path), encode_link(&path))
    };
    let titles = |last| {
        join(
            sections
                .iter()
                .map(|section| format!("“{}”", escape(&one_line(&section.heading.title)))),
            last,
        )
    };
    let (contents, condition) = match when.map(condition).filter(|condition| !condition.is_empty())
    {
        Some(condition) if sections.len() > 1 => (format!(" ({})", titles("and")), condition),
        Some(condition) => (String::new(), condition),
        None => (String::new(), format!("the task concerns {}", titles("or"))),
    };
    let start = format!("Read {}{contents} when ", link(destination));
    let further = files_referenced_only_in(file, sections);
    let further =
        join(further.iter().filter(|path| *path != destination).map(|path| link(path)), "and");
    let further = if further.is_empty() { further } else { format!(" It draws on {further}.") };
    let has_variable = |reference: &Reference| {
        follows_skill_variable(file, reference)
            && sections.iter().any(|section| section.span.covers(reference.span))
    };
    let base = file
        .document
        .references()
        .iter()
        .any(has_variable)
        .then(|| format!(" Its paths start at `{SKILL_VARIABLE}`."));
    (
        format!("{start}{condition}.{}{further}", base.unwrap_or_default()),
        Span::sized(start.len(), condition.len()),
    )
}

/// The author may have written the "when" and the full stop too.
fn condition(when: &str) -> String {
    let words = one_line(when);
    let rest = ["when ", "When "].iter().find_map(|start| words.strip_prefix(start));
    rest.unwrap_or(&words).trim_end_matches('.').into()
}

fn escape(text: &str) -> String {
    text.replace('[', "\\[").replace(']', "\\]").replace('<', "\\<")
}

/// The Markdown files and folders that only these sections of SKILL.md refer to. SKILL.md keeps a
/// link to each, so that they stay one step away.
fn files_referenced_only_in(file: &FileContext, sections: &[Section]) -> Vec<PathBuf> {
    let (resolver, root) = (file.resolver(), file.fallback_root());
    let (mut extracted, mut remaining) =
        (BTreeSet::new(), BTreeSet::from([file.document.path.clone()]));
    for reference in file.document.references().iter().filter(|_| file.role == Role::SkillFile) {
        let resolution = resolver.resolve_nearby(reference);
        let Some(target) = resolution
            .target()
            .filter(|target| target.path != root && paths::is_within(&target.path, root))
        else {
            continue;
        };
        let holds_markdown = || {
            let listing = file.workspace.files.listing(&target.path).unwrap_or_default();
            listing.entries().iter().any(|entry| entry.name.ends_with(".md"))
        };
        if paths::is_markdown(&target.path) || (target.is_folder && holds_markdown()) {
            let is_extracted = sections.iter().any(|section| section.span.covers(reference.span));
            if is_extracted { &mut extracted } else { &mut remaining }.insert(target.path.clone());
        }
    }
    extracted.difference(&remaining).cloned().collect()
}
