//! Decides where sections go, or why they must stay.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::sections::Section;
use crate::document::Document;
use crate::document::reference::Reference;
use crate::document::{Format, Role, arguments};
use crate::refactor::preconditions::check_writable;
use crate::refactor::{Result, new_file};
use crate::spec::claude_code::{ARGUMENTS, VARIABLES};
use crate::spec::fields::to_legal_name;
use crate::syntax::markdown;
use crate::syntax::markdown::{LinkKind, Markdown};
use crate::syntax::substitutions::{Dollar, dollars, injections};
use crate::text::paths;
use crate::text::words::code;
use crate::text::words::one_line;
use crate::text::{Edit, apply_edits};
use crate::workspace::FileContext;
use crate::workspace::Skill;
use crate::workspace::resolve::Resolution;

const MAX_NAME_WORDS: usize = 5;
pub const SKILL_VARIABLE: &str = "${CLAUDE_SKILL_DIR}";

/// The file that `sections` go to: `chosen`, or else a new one that is named after the first.
pub fn destination(
    file: &FileContext,
    sections: &[Section],
    chosen: Option<&Path>,
) -> Result<PathBuf> {
    let first = sections.first().ok_or("There is no section here.")?;
    check_writable(file.workspace, &file.document.path)?;
    if let Some(pointer) = sections.iter().find(|section| section.is_pointer(&file.document)) {
        let title = code(pointer.heading.title.trim());
        return Err(format!(
            "The section {title} only points to another file, so there is nothing to extract."
        ));
    }
    if let Some(path) = chosen {
        return check_chosen(file, path).map(|()| path.into());
    }
    let name = to_legal_name(&first.heading.title.replace(['\'', '’'], ""));
    let stem = name.split('-').take(MAX_NAME_WORDS).collect::<Vec<_>>().join("-");
    let folder = Some(paths::relative(file.fallback_root(), file.document.folder()))
        .filter(|own| own.starts_with("reference"));
    new_file::free_path(
        file,
        folder.as_deref().unwrap_or("references"),
        if stem.is_empty() { "section" } else { &stem },
        ".md",
        &[],
    )
}

/// Apart from `destination`, so that an editor offers the action, and then shows this reason.
pub fn check_substitutions(file: &FileContext, section: Section) -> Result<()> {
    let Some(text) = first_substitution(file, section).filter(|_| file.role == Role::SkillFile)
    else {
        return Ok(());
    };
    let escape = if text.starts_with("${") {
        ""
    } else {
        " or, if it is meant literally, put a backslash before it"
    };
    Err(format!(
        "The section {} has {}, which Claude Code replaces only in SKILL.md. Move that text out of the section first{escape}.",
        code(section.heading.title.trim()),
        code(text)
    ))
}

/// Whether the path follows `${CLAUDE_SKILL_DIR}`. In another file, it is written without the variable.
pub fn follows_skill_variable(file: &FileContext, reference: &Reference) -> bool {
    file.role == Role::SkillFile
        && file.text()[reference.span.start..reference.path.start].contains(SKILL_VARIABLE)
}

fn check_chosen(file: &FileContext, path: &Path) -> Result<()> {
    let workspace = file.workspace;
    let is_in_skill = Skill::containing(workspace, path)
        .zip(file.skill.as_ref())
        .is_some_and(|(owner, own)| owner.root == own.root);
    let fault = if !is_in_skill || !file.is_inside_workspace(path) {
        "is outside the skill, so it would not be installed with it. The path starts at the current folder"
    } else if Format::of(path) != Format::Markdown || workspace.is_folder(path) {
        "cannot take a section. Name a Markdown file other than SKILL.md"
    } else if workspace.is_same_path(path, &file.document.path) {
        "is the file that the section is in"
    } else if path.ancestors().skip(1).any(|folder| workspace.is_file(folder)) {
        "has a file where it needs a folder"
    } else if let Resolution::Miscased(..) =
        file.resolver().follow(file.fallback_root(), &paths::relative(file.fallback_root(), path))
    {
        "differs only in letter case from a path that exists"
    } else if workspace.exists(path) && workspace.document(path).unreadable.is_some() {
        "cannot be read as UTF-8 text"
    } else {
        return check_writable(workspace, path);
    };
    Err(format!("{} {fault}.", code(&workspace.display(path))))
}

/// The first text in the section that Claude Code replaces or runs only in SKILL.md.
fn first_substitution<'a>(file: &'a FileContext, section: Section) -> Option<&'a str> {
    let (text, named) = (&file.text()[..section.span.end], arguments::names(&file.document));
    let takes_arguments =
        !named.is_empty() || file.document.yaml().entry("argument-hint").is_some();
    let is_replaced = |dollar: &Dollar| {
        dollar.name == ARGUMENTS
            || named.contains(&dollar.name)
            || (takes_arguments && dollar.position().is_some_and(|position| position < 10))
            || (VARIABLES.iter().any(|(known, _)| *known == dollar.name)
                && !file
                    .document
                    .reference_at(dollar.span.start)
                    .is_some_and(|path| follows_skill_variable(file, path)))
    };
    let variable =
        dollars(text, section.span.start).find(is_replaced).map(|dollar| dollar.span.of(text));
    variable.or_else(|| injections(text, section.span.start).next().map(|_| "!`command`"))
}

/// Fails if the text that `edit` appends would mean something else in `existing`.
pub fn check_appended(existing: &Document, edit: &Edit) -> Result<()> {
    let name = code(paths::file_name(&existing.path));
    let joined = Document::new(
        existing.path.clone(),
        apply_edits(&existing.text, std::slice::from_ref(edit)),
    );
    let added = markdown::parse(&edit.text, 0);
    if joined.markdown().headings.len() != existing.markdown().headings.len() + added.headings.len()
    {
        return Err(format!(
            "{name} ends inside a code block or a comment, which would swallow the section. Close it first."
        ));
    }
    let present = definitions(&existing.text, existing.markdown());
    let differs =
        |(label, value): &(String, &str)| present.get(label).is_some_and(|own| own != value);
    match definitions(&edit.text, &added).into_iter().find(differs).map(|(label, _)| label + "]") {
        Some(label) => Err(format!(
            "{name} defines {} too, so a link would change. Rename one of the two first.",
            code(&label)
        )),
        None => Ok(()),
    }
}

/// The link and footnote definitions by label.
fn definitions<'a>(text: &'a str, markdown: &Markdown) -> BTreeMap<String, &'a str> {
    let links = markdown
        .links
        .iter()
        .filter(|link| link.kind == LinkKind::Definition)
        .map(|link| link.span);
    let all = links.chain(markdown.definition_uses.iter().map(|(_, definition)| *definition));
    let parts = all.filter_map(|span| span.of(text).split_once("]:"));
    parts.map(|(label, value)| (one_line(label).to_lowercase(), value.trim())).collect()
}
