//! Completion. It reads the text before the cursor, since half-typed text seldom parses.

mod body;
mod config;
mod json;
mod keys;
mod manifest;
mod paths;
mod values;
mod yaml_place;

use crate::document::Role;
use crate::spec::fields::to_legal_name;
use crate::syntax::frame::text_start;
use crate::syntax::yaml::scalar;
use crate::text::Span;
use crate::text::lines::{line_at, line_ending};
use crate::workspace::Subject;

/// In the order in which they should be listed.
pub struct Completion {
    pub label: String,
    pub kind: Kind,
    /// What it replaces. It lies on the cursor's line.
    pub span: Span,
    pub text: String,
    /// `text` with tab stops, for editors that know snippets.
    pub snippet: Option<String>,
    pub detail: Option<String>,
    /// Markdown.
    pub documentation: Option<String>,
    /// There is more to choose right after it.
    pub leads_on: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Field,
    Value,
    File,
    Folder,
    Anchor,
    Skill,
    Variable,
    Snippet,
}

impl Completion {
    fn new(kind: Kind, span: Span, label: impl Into<String>) -> Self {
        let label = label.into();
        Self {
            text: label.clone(),
            label,
            kind,
            span,
            snippet: None,
            detail: None,
            documentation: None,
            leads_on: false,
        }
    }
}

pub fn at(subject: &Subject, offset: usize) -> Vec<Completion> {
    let offset = offset.min(subject.document.line_at(offset).end).max(text_start(subject.text()));
    match subject.role {
        Role::Config => config::complete(subject, offset),
        Role::Evals => json::complete(subject, offset),
        Role::Manifest => manifest::complete(subject, offset),
        Role::Asset | Role::Prose => Vec::new(),
        Role::SkillFile if is_blank_start(subject.text(), offset) => {
            whole_frontmatter(subject, offset).into_iter().collect()
        }
        _ => match yaml_place::at(&subject.document, offset) {
            Some(place) if place.key.is_some() => values::complete(subject, &place),
            Some(place) => keys::complete(subject, &place)
                .into_iter()
                .chain(values::complete(subject, &place))
                .collect(),
            None if offset >= subject.document.body_start()
                && subject.document.format.is_markdown() =>
            {
                body::complete(subject, offset)
            }
            None => Vec::new(),
        },
    }
}

/// The cursor is on the first line, and the file has at most the start of a fence or of a word.
fn is_blank_start(text: &str, offset: usize) -> bool {
    let first = line_at(text, text_start(text));
    let typed = &text[text_start(text)..first.end()];
    offset <= first.end()
        && text[first.end()..].trim().is_empty()
        && typed.chars().all(|c| c == '-' || c.is_ascii_lowercase())
}

fn whole_frontmatter(subject: &Subject, offset: usize) -> Option<Completion> {
    let name = scalar::write(&to_legal_name(subject.skill.as_ref()?.folder_name()));
    let prompt = "What the skill does, and when to use it.";
    let fill = |description: &str, end: &str| {
        format!("---\nname: {name}\ndescription: {description}\n---\n\n{end}")
            .replace('\n', line_ending(subject.text()))
    };
    Some(Completion {
        text: fill(prompt, ""),
        snippet: Some(fill(&format!("${{1:{prompt}}}"), "$0")),
        detail: Some("name and description".into()),
        ..Completion::new(
            Kind::Snippet,
            Span::new(text_start(subject.text()), offset),
            "--- frontmatter",
        )
    })
}
