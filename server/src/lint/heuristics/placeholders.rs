//! Recognises placeholders: a name, a description or a user name that stands for any.

use crate::document::Document;
use crate::text::typos::letters;
use crate::text::words::one_line;

/// Placeholder descriptions, with only their letters kept.
const EXACT: &str = "todo tbd fixme na none null undefined description placeholder nodescription \
                     nodescriptionprovided nodescriptionavailable skilldescription descriptionhere \
                     yourdescription yourdescriptionhere yourskilldescription \
                     yourskilldescriptionhere descriptiongoeshere myskill anewskill \
                     待补充 待填写 暂无描述";

/// The letters that a description starts with, after any "a", "brief", "short" or "clear".
const PREFIXES: &str = "descriptionofwhatthisskilldoes descriptionofwhattheskilldoes \
                      descriptionofyourskill descriptionofthisskill replacewithdescription \
                      replacewithadescription replacethiswith whatthisskilldoesandwhen \
                      whattheskilldoesandwhen saywhatthisskilldoes describewhatthisskilldoes \
                      describewhattheskilldoes describewhatyourskilldoes loremipsumdolor \
                      completeandinformativeexplanation";

/// What follows `TODO` when it marks unfinished text.
const AFTER_TODO: [&str; 11] =
    [":", "：", ". ", "]", " - ", " — ", " add ", " fill ", " write ", " describe ", " replace "];

/// Whether the name or the description is still to be filled in.
pub fn has_placeholder_fields(document: &Document) -> bool {
    const NAMES: [&str; 8] = [
        "skilltemplate",
        "myskill",
        "yourskill",
        "skillname",
        "yourskillname",
        "templateskill",
        "exampleskill",
        "myskillname",
    ];
    let is_unfilled = |key| {
        let Some(node) = document.yaml().get(key) else { return false };
        let written = node.string().unwrap_or(node.span.of(&document.text));
        is_placeholder(written)
            || (key == "name" && written.contains("{{"))
            || NAMES.contains(&letters(written).as_str())
    };
    is_unfilled("name") || is_unfilled("description")
}

pub fn is_placeholder(description: &str) -> bool {
    /// Enough for the longest prefix and the adjectives before it.
    const START_BYTES: usize = 80;
    let text = description.trim();
    let is_bracketed =
        [("[", ']'), ("<", '>'), ("{", '}'), ("${", '}')].iter().any(|(open, close)| {
            text.starts_with(open)
                && text
                    .split_once(*close)
                    .is_some_and(|(_, rest)| rest.chars().all(|c| c == *close))
        });
    let start = one_line(&text[..text.floor_char_boundary(START_BYTES)]);
    // "TODO list manager" and "Todo: manage tasks" are descriptions.
    let opening = start.trim_start_matches(['[', '<', '(']);
    let lower = opening.to_lowercase();
    let rest = ["todo", "tbd", "fixme"].iter().find_map(|mark| lower.strip_prefix(mark));
    let is_marked = !opening.starts_with("Todo")
        && rest.is_some_and(|rest| AFTER_TODO.iter().any(|next| rest.starts_with(next)));
    let start = letters(&start);
    let phrase = ["a", "brief", "short", "clear"]
        .iter()
        .fold(start.as_str(), |rest, word| rest.strip_prefix(word).unwrap_or(rest));
    is_bracketed
        || is_marked
        || (start.is_empty() && !text.is_empty() && text.len() < 4 && text.is_ascii())
        || EXACT.split(' ').any(|whole| start == whole)
        || PREFIXES.split(' ').any(|known| phrase.starts_with(known))
}

pub fn only_repeats_name(document: &Document, description: &str) -> bool {
    let Some(name) = document.field_text("name").filter(|name| description.len() < name.len() + 16)
    else {
        return false;
    };
    let (name, description) = (letters(name), letters(description));
    !name.is_empty()
        && description.strip_prefix(&name).is_some_and(|rest| matches!(rest, "" | "skill"))
}

/// Whether the name of a home folder stands for the reader, or is a container's user.
pub fn is_placeholder_user(user: &str) -> bool {
    const USERS: &str = "user username you me name yourname your-name your_name your-username \
                         your_username youruser example xxx claude node app agent runner ubuntu vscode";
    user.contains(['$', '{', '%'])
        || user.starts_with('.')
        || USERS.split(' ').any(|known| user.eq_ignore_ascii_case(known))
}

/// Whether the description says that the skill is no longer to be used.
pub fn is_retirement_notice(description: &str) -> bool {
    const WORDS: [&str; 7] =
        ["deprecated", "retired", "obsolete", "superseded", "moved", "renamed", "archived"];
    let first = description.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
    first.is_some_and(|first| WORDS.iter().any(|word| first.eq_ignore_ascii_case(word)))
}
