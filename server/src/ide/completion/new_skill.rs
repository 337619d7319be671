//! The start of a skill, for an empty SKILL.md.

use super::{Completion, Kind, escape_in_snippet};
use crate::refactor::template::{self, Part};
use crate::spec::fields::to_legal_name;
use crate::spec::shape::{Key, Shape};
use crate::syntax::frontmatter::text_start;
use crate::syntax::yaml::scalar;
use crate::text::Span;
use crate::text::lines::line_ending;
use crate::workspace::FileContext;

const PROMPT: &str = "What the skill does, and when to use it.";

pub fn complete(file: &FileContext, offset: usize) -> Option<Completion> {
    let name = scalar::write(&to_legal_name(file.skill.as_ref()?.folder_name()));
    let start = format!("---\nname: {name}\ndescription: ");
    let (mut text, mut snippet) =
        (format!("{start}{PROMPT}\n"), format!("{start}${{1:{PROMPT}}}\n"));
    let mut tab_stop = 1;
    for part in template::required_fields(&file.settings) {
        match part {
            Part::Text(own) => {
                snippet += &escape_in_snippet(&own);
                text += &own;
            }
            Part::Blank(key) => {
                tab_stop += 1;
                snippet += &format!(" ${{{tab_stop}{}}}", choices(key));
            }
        }
    }
    let sections = template::required_sections(&file.settings);
    let gap = if sections.is_empty() { "" } else { "\n" };
    text += &format!("---\n{}", if sections.is_empty() { "\n" } else { &sections });
    snippet += &format!("---\n\n$0{gap}{}", escape_in_snippet(&sections));

    let ending = line_ending(file.text());
    Some(Completion {
        text: text.replace('\n', ending),
        snippet: Some(snippet.replace('\n', ending)),
        detail: Some("the required fields".into()),
        ..Completion::new(
            Kind::Snippet,
            Span::new(text_start(file.text()), offset),
            "--- frontmatter",
        )
    })
}

/// The choices of a tab stop, if the key has some.
fn choices(key: &Key) -> String {
    let Shape::OneOf(choices) = &key.shape else { return String::new() };
    let escape =
        |choice: &String| choice.replace('\\', "\\\\").replace(',', "\\,").replace('|', "\\|");
    format!("|{}|", Vec::from_iter(choices.iter().map(escape)).join(","))
}
