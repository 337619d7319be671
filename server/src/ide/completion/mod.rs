//! Completion. The context comes from the text before the cursor, since half-typed text seldom parses.

mod body;
mod config;
mod eval_cases;
mod evals;
mod json;
mod keys;
mod manifest;
mod new_skill;
mod paths;
mod values;
mod yaml_context;

use crate::document::Role;
use crate::syntax::frontmatter::text_start;
use crate::text::Span;
use crate::text::lines::{line_at, line_ending};
use crate::workspace::FileContext;

pub struct Completion {
    pub label: String,
    pub kind: Kind,
    /// The text to replace, which is on the cursor's line.
    pub span: Span,
    pub text: String,
    /// `text` with tab stops, for editors that know snippets.
    pub snippet: Option<String>,
    pub detail: Option<String>,
    /// Markdown.
    pub documentation: Option<String>,
    /// Whether the editor should ask for completions again after inserting this one.
    pub retrigger: bool,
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
            retrigger: false,
        }
    }

    /// For a field that is typed at the start of the closing `---`, which needs its line back.
    fn keep_fence(&mut self, offset: usize, ending: &str) {
        self.span.end = offset;
        self.snippet = Some(format!("{}$0{ending}", escape_in_snippet(&self.text)));
        self.text += ending;
    }
}

/// The completions at `offset`, in the order in which to list them.
///
/// Enter accepts the first entry of an open list. So a word that is already complete gets no list,
/// and at the end of a line no entry replaces a word that it does not start with.
pub fn at(file: &FileContext, offset: usize) -> Vec<Completion> {
    let (text, offset) = (file.text(), clamp_to_line(file, offset));
    let typed = |completion: &Completion| &text[completion.span.start..offset];
    let mut completions = candidates(file, offset);
    // A full stop may follow the word.
    let is_typed = |candidate: &Completion| {
        matches!(
            typed(candidate).strip_prefix(candidate.text.trim_end_matches('/')),
            Some("" | ".")
        )
    };
    if completions.iter().any(is_typed) {
        return Vec::new();
    }
    let line_end = file.document.line_at(offset).end;
    if file.role == Role::SkillFile && text[offset..line_end].trim_end() == "---" {
        completions
            .iter_mut()
            .for_each(|completion| completion.keep_fence(offset, line_ending(text)));
    }
    if offset == line_end {
        completions.retain(|candidate| {
            matches!(candidate.kind, Kind::Field | Kind::Skill | Kind::Snippet)
                || candidate.label.to_lowercase().starts_with(&typed(candidate).to_lowercase())
                || candidate.text.starts_with(typed(candidate))
        });
    }
    completions
}

/// Whether the trigger character before `offset` should open a list that nobody asked for.
/// It should only in a field or a link.
pub fn opens_on_trigger_character(file: &FileContext, offset: usize) -> bool {
    let offset = clamp_to_line(file, offset);
    match file.role {
        Role::Evals | Role::Manifest => !file.text()[..offset].ends_with(['(', '#']),
        _ if is_in_body(file, offset) => body::is_in_reference(file, offset),
        _ => file.text()[..offset].ends_with('/'),
    }
}

/// Whether `offset` follows a letter or a digit at the end of a line in a code block.
pub fn ends_line_of_code(file: &FileContext, offset: usize) -> bool {
    let offset = clamp_to_line(file, offset);
    offset == file.document.line_at(offset).end
        && file.text()[..offset].ends_with(char::is_alphanumeric)
        && is_in_body(file, offset)
        && body::is_in_code_block(file, offset)
}

fn escape_in_snippet(text: &str) -> String {
    text.replace('\\', "\\\\").replace('$', "\\$")
}

/// `typed`, with the rest of the word that the cursor is in.
fn whole_word(text: &str, typed: Span, is_part: impl Fn(char) -> bool) -> Span {
    Span::new(typed.start, text.len() - text[typed.end..].trim_start_matches(is_part).len())
}

/// Like `whole_word`, where prose may follow without a space: a full stop, or Chinese or Japanese.
fn word_in_prose(text: &str, typed: Span, is_part: impl Fn(char) -> bool) -> Span {
    let word = whole_word(text, typed, |c| is_part(c) && c < '\u{2e80}');
    Span::new(word.start, typed.end + text[typed.end..word.end].trim_end_matches('.').len())
}

/// Moves an offset out of a line ending or a byte order mark.
fn clamp_to_line(file: &FileContext, offset: usize) -> usize {
    offset.min(file.document.line_at(offset).end).max(text_start(file.text()))
}

fn is_in_body(file: &FileContext, offset: usize) -> bool {
    file.document.format.is_markdown() && offset >= file.document.body_start()
}

fn candidates(file: &FileContext, offset: usize) -> Vec<Completion> {
    match file.role {
        Role::Config => config::complete(file, offset),
        Role::Evals | Role::Cases
            if is_blank_start(file.text(), offset) && offset == text_start(file.text()) =>
        {
            eval_cases::first_case(file, offset).into_iter().collect()
        }
        Role::Evals => evals::complete(file, offset),
        Role::Manifest => manifest::complete(file, offset),
        Role::Asset | Role::Prose => Vec::new(),
        Role::SkillFile if is_blank_start(file.text(), offset) => {
            new_skill::complete(file, offset).into_iter().collect()
        }
        _ => match yaml_context::at(&file.document, offset) {
            Some(context) if context.key.is_some() => values::complete(file, &context),
            Some(context) => keys::complete(file, &context)
                .into_iter()
                .chain(values::complete(file, &context))
                .collect(),
            None if is_in_body(file, offset) => body::complete(file, offset),
            None => Vec::new(),
        },
    }
}

/// Whether the file is empty, apart from the start of a fence or of a word on the cursor's line.
fn is_blank_start(text: &str, offset: usize) -> bool {
    let first = line_at(text, text_start(text));
    let typed = &text[text_start(text)..first.end()];
    offset <= first.end()
        && text[first.end()..].trim().is_empty()
        && typed.chars().all(|c| c == '-' || c.is_ascii_lowercase())
}
