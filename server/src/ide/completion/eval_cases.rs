//! Snippets that start an eval file, or add a case to one.

use super::{Completion, Kind};
use crate::document::Role;
use crate::spec::fields::to_legal_name;
use crate::syntax::yaml::scalar;
use crate::text::Span;
use crate::text::lines::line_ending;
use crate::workspace::FileContext;

const PROMPT: &str = "What a user would ask";
const OUTPUT: &str = "What a good answer has";

pub fn first_case(file: &FileContext, offset: usize) -> Option<Completion> {
    let name = to_legal_name(file.skill.as_ref()?.folder_name());
    let text = match file.role {
        Role::Cases => format!(
            "skill: {}\ncases:\n  - id: first-case\n    prompt: {PROMPT}\n",
            scalar::write(&name)
        ),
        _ => format!(
            "{{\n  \"skill_name\": \"{name}\",\n  \"evals\": [\n    {}\n  ]\n}}\n",
            json_case(1).replace('\n', "\n    ")
        ),
    };
    Some(snippet(file, Span::at(offset), "A first case", &text))
}

pub fn next_json_case(file: &FileContext, typed: Span) -> Completion {
    let ids = file.text().split("\"id\":").skip(1).filter_map(|rest| {
        rest.trim_start().split(|c: char| !c.is_ascii_digit()).next()?.parse::<u32>().ok()
    });
    let comma = if file.text()[typed.end..].trim_start().starts_with('{') { "," } else { "" };
    snippet(
        file,
        typed,
        "A new case",
        &(json_case(ids.max().map_or(1, |id| id.saturating_add(1))) + comma),
    )
}

fn json_case(id: u32) -> String {
    format!(
        "{{\n  \"id\": {id},\n  \"prompt\": \"{PROMPT}\",\n  \"expected_output\": \"{OUTPUT}\"\n}}"
    )
}

fn snippet(file: &FileContext, span: Span, label: &str, text: &str) -> Completion {
    let text = text.replace('\n', line_ending(file.text()));
    let snippet = text
        .replace(PROMPT, &format!("${{1:{PROMPT}}}"))
        .replace(OUTPUT, &format!("${{2:{OUTPUT}}}"));
    Completion { text, snippet: Some(snippet), ..Completion::new(Kind::Snippet, span, label) }
}
