//! Reads shell commands in a skill's text: whether a path is run, and whether a line installs the skill.

use super::path_cues::PathCues;
use crate::document::reference::{Base, Form, Reference};
use crate::lint::context::Context;
use crate::text::Span;
use crate::text::lines::line_at;

/// How far a command is read on each side of a path.
const COMMAND_WINDOW: usize = 600;
const INSTALL_WINDOW: usize = 300;
/// Words in a line that installs the skill, tests whether it is installed, or sets up a shell.
const SET_UP_WORDS: &str = "cp ln mv rm git mkdir chmod curl rsync ls head stat test [ [[ alias export \
                            install installed installation";

/// The program before the path in its command, and the offset of the path or of its opening quote.
pub fn command_before<'a>(
    context: &Context<'a>,
    reference: &Reference,
) -> Option<(&'a str, usize)> {
    let (text, at) = (context.text, reference.span.start);
    let region = context.document.markdown().region_at(at)?.span;
    let before =
        &text[text.ceil_char_boundary(at.saturating_sub(COMMAND_WINDOW)).max(region.start)..at];
    let (above, line) = before.rsplit_once('\n').unwrap_or(("", before));
    let command = line.trim_end_matches('"').rsplit(['&', '|', ';', '(']).next()?;
    let mut words =
        command.split_whitespace().filter(|word| *word != "$" && !word.starts_with('-'));
    let is_assignment = |word: &&str| word.contains('=') && command.ends_with(' ');
    let program = words.find(|word| !is_assignment(word)).unwrap_or("");
    let is_aside = line.contains('#') || (line.contains('(') && !line.contains("$("));
    let is_data = command.contains("=\"") && command.matches('"').count() % 2 == 1
        || above.contains("<<")
        || above.contains("=(");
    let is_argument =
        above.trim_end().ends_with(['\\', ',', '^']) || above.trim_end().ends_with(" `");
    let after = &text[at..text.floor_char_boundary(at + COMMAND_WINDOW).min(region.end)];
    let is_case_arm = !line.contains('(') && after.split(['\n', '(', '#']).next()?.contains(')');
    let head = &text[region.start..text.floor_char_boundary(region.start + COMMAND_WINDOW).min(at)];
    let has_prompt = |line: &str| line.trim_start().starts_with("$ ");
    let is_output = !has_prompt(line) && head.lines().any(has_prompt);
    if is_aside || is_data || is_argument || is_case_arm || is_output || words.next().is_some() {
        return None;
    }
    let start = at - usize::from(line.ends_with('"'));
    Some((program, start))
}

/// A path alone in a block without a language may be an item of a list of files.
pub fn is_plainly_run(context: &Context, reference: &Reference) -> bool {
    let (text, at) = (context.text, reference.span.start);
    let is_anchored = reference.base != Base::Relative || reference.span.of(text).starts_with("./");
    let has_arguments =
        text[reference.span.end..].trim_start_matches('"').strip_prefix(' ').is_some_and(|rest| {
            rest.starts_with(|c: char| c.is_alphanumeric() || "\"'$<[./".contains(c))
                || rest.starts_with("--")
        });
    let has_language = || {
        let region = context.document.markdown().region_at(at);
        region.is_some_and(|region| {
            line_at(text, region.span.start).text.trim_end().ends_with(char::is_alphabetic)
        })
    };
    match reference.form {
        Form::ShellBlock => has_language() || (is_anchored && has_arguments),
        _ if text[..at].trim_end_matches('"').ends_with("!`") => true,
        Form::Command => is_anchored && has_arguments,
        _ => is_anchored && PathCues::of(text, reference).is_told_to_run(),
    }
}

pub fn is_about_installing(text: &str, path: Span) -> bool {
    let before =
        &text[text.ceil_char_boundary(path.start.saturating_sub(INSTALL_WINDOW))..path.start];
    let after = &text[path.end..text.floor_char_boundary(path.end + INSTALL_WINDOW)];
    let mut lines = before.rsplit('\n');
    let line = lines.next().unwrap_or(before).to_lowercase();
    let is_set_up = |word: &str| SET_UP_WORDS.split(' ').any(|known| known == word);
    let is_under_comment = lines
        .next()
        .is_some_and(|above| above.starts_with("# ") && above.to_lowercase().contains("install"));
    is_under_comment
        || line.split([' ', '`', '\t', '*', ':', '(', ')']).any(is_set_up)
        || after.lines().next().is_some_and(|rest| rest.contains("||"))
}

/// Whether the word names a common program, which no client has as a tool.
pub fn is_program(word: &str) -> bool {
    const PROGRAMS: &str = "aws bun cargo cmake curl docker ffmpeg gcloud gh git go gradle helm java jq kubectl \
                            make mvn node npm npx pip pnpm pytest python python3 ruby terraform uv yarn";
    PROGRAMS.split_whitespace().any(|known| known == word)
}
