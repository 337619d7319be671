//! Completion in Markdown: paths, anchors, other skills and variables.

use std::collections::BTreeMap;

use super::paths::{self, PathSyntax};
use super::whole_word;
use super::{Completion, Kind};
use crate::document::{Role, arguments};
use crate::ide::markup::escape;
use crate::spec::claude_code::{ARGUMENTS, ARGUMENTS_DOC, VARIABLES};
use crate::spec::clients::CLAUDE_CODE;
use crate::spec::fields::is_legal_name;
use crate::syntax::markdown::RegionKind;
use crate::syntax::mentions;
use crate::syntax::name_lists::{self, NameList};
use crate::text::Span;
use crate::workspace::FileContext;

const MAX_SKILLS: usize = 2000;

/// The Markdown construct that the cursor is in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    Prose,
    InlineCode,
    CodeBlock,
}

pub fn complete(file: &FileContext, offset: usize) -> Vec<Completion> {
    let (text, before) = (file.text(), line_before_cursor(file, offset));
    let ending_here = |typed: &str| Span::new(offset - typed.len(), offset);
    let context = context_at(file, offset);
    let offers_paths = file.role != Role::Instructions;
    if let Some((typed, syntax)) =
        link_destination(before).filter(|_| offers_paths && context == Context::Prose)
    {
        return paths::complete(file, ending_here(typed), syntax);
    }
    let name = &before[before.trim_end_matches(mentions::is_name_character).len()..];
    if context != Context::CodeBlock
        && name_lists::ends_in_lead(&before[..before.len() - name.len()])
        && is_in_list_of_skills(file, offset)
    {
        let skills = skills(file, ending_here(name));
        if !skills.is_empty() {
            return skills;
        }
    }
    let word = last_word(before);
    let span = ending_here(word);
    let starts_code = context == Context::InlineCode && text[..span.start].ends_with('`');
    match word.split_at_checked(1) {
        Some((sign @ ("/" | "$"), name)) if !name.contains('/') => {
            let mut completions = if sign == "$" { variables(file, span) } else { Vec::new() };
            if (context == Context::Prose || starts_code)
                && mentions::can_start_at(text, span.start)
                && name.chars().all(mentions::is_name_character)
            {
                completions.extend(skills(file, ending_here(name)));
            }
            completions
        }
        _ if offers_paths && (starts_code || word.contains('/')) => {
            paths::complete(file, span, PathSyntax::Plain)
        }
        _ => Vec::new(),
    }
}

/// Whether the cursor is in a link's destination, or after a folder of a path in backticks.
pub fn is_in_reference(file: &FileContext, offset: usize) -> bool {
    let before = line_before_cursor(file, offset);
    match context_at(file, offset) {
        Context::Prose => link_destination(before).is_some(),
        Context::InlineCode => last_word(before).rfind('/').is_some_and(|slash| slash > 0),
        Context::CodeBlock => false,
    }
}

/// The item that is being typed does not count yet, so one other skill in its list is enough.
fn is_in_list_of_skills(file: &FileContext, offset: usize) -> bool {
    let heading =
        file.document.markdown().headings.iter().rfind(|heading| heading.span.end < offset);
    let has_skill =
        |list: &NameList| list.names.iter().any(|name| file.mentioned_skill(name).is_some());
    heading.is_some_and(|heading| name_lists::is_skill_title(&heading.title, heading.level))
        || file
            .name_lists_at(offset)
            .iter()
            .any(|list| list.span.has_cursor(offset) && has_skill(list))
}

pub fn is_in_code_block(file: &FileContext, offset: usize) -> bool {
    context_at(file, offset) == Context::CodeBlock
}

fn context_at(file: &FileContext, offset: usize) -> Context {
    let region = file.document.markdown().region_at(offset.saturating_sub(1));
    match region.map(|region| region.kind) {
        Some(RegionKind::ShellBlock | RegionKind::OtherBlock) => Context::CodeBlock,
        // The closing backtick may not have been typed yet, so the parser cannot tell.
        _ if line_before_cursor(file, offset).matches('`').count() % 2 == 1 => Context::InlineCode,
        _ => Context::Prose,
    }
}

fn line_before_cursor<'a>(file: &'a FileContext, offset: usize) -> &'a str {
    &file.text()[file.document.line_at(offset).start..offset]
}

fn last_word(text: &str) -> &str {
    text.rsplit(|c: char| c.is_whitespace() || "`\"'()[],;=|*，。：".contains(c))
        .next()
        .unwrap_or(text)
}

/// What has been typed of the destination in `[text](…`, `[label]: …` or `href="…`.
fn link_destination(before: &str) -> Option<(&str, PathSyntax)> {
    let inline = before.rsplit_once("](").map(|(_, typed)| typed);
    let definition = || {
        let label =
            before.trim_start().strip_prefix('[').filter(|label| !label.starts_with('^'))?;
        Some(label.split_once("]: ")?.1.trim_start())
    };
    let attribute = || {
        let (name, typed) = before.rsplit_once(['"', '\''])?;
        (name.ends_with(" href=") || name.ends_with(" src=")).then_some((typed, PathSyntax::Link))
    };
    let destination = inline.or_else(definition).and_then(|typed| match typed.strip_prefix('<') {
        Some(typed) => (!typed.contains('>')).then_some((typed, PathSyntax::Bracketed)),
        None => {
            let is_closed = typed.matches(')').count() > typed.matches('(').count();
            // A space ends the destination, unless a folder's name has it.
            let last_name = typed.rsplit('/').next().unwrap_or(typed);
            (!is_closed && !last_name.contains(' ') && !typed.contains('"'))
                .then_some((typed, PathSyntax::Link))
        }
    });
    destination.or_else(attribute)
}

fn variables(file: &FileContext, span: Span) -> Vec<Completion> {
    // A lone `$` may start a price. With no target, offer variables only if the skill takes arguments.
    let takes_arguments =
        ["arguments", "argument-hint"].iter().any(|key| file.document.yaml().entry(key).is_some());
    let is_for_claude = match file.settings.targets() {
        [] => span.len() > 1 || takes_arguments,
        _ => file.settings.has_target(CLAUDE_CODE),
    };
    let is_price = span.of(file.text())[1..].starts_with(|c: char| c.is_ascii_digit());
    let is_name =
        span.of(file.text()).chars().all(|c| c.is_ascii_alphanumeric() || "${}_".contains(c));
    if file.role != Role::SkillFile || !is_for_claude || is_price || !is_name {
        return Vec::new();
    }
    let has_brace = span.of(file.text()).starts_with("${");
    let span = whole_word(file.text(), span, |c| c.is_ascii_alphanumeric() || c == '_');
    // The editor may have closed the brace already.
    let closes = has_brace && file.text()[span.end..].starts_with('}');
    let span = Span::new(span.start, span.end + usize::from(closes));
    let named = arguments::names(&file.document)
        .into_iter()
        .enumerate()
        .map(|(index, name)| (format!("${name}"), arguments::describe(index)));
    let known = VARIABLES.iter().map(|(name, doc)| (format!("${{{name}}}"), doc.to_string()));
    let all = [(format!("${ARGUMENTS}"), ARGUMENTS_DOC.to_string())]
        .into_iter()
        .chain(named)
        .chain(known);
    all.map(|(label, doc)| Completion {
        documentation: Some(doc),
        ..Completion::new(Kind::Variable, span, label)
    })
    .collect()
}

fn skills(file: &FileContext, span: Span) -> Vec<Completion> {
    let (workspace, typed) = (&file.workspace, span.of(file.text()));
    let span = whole_word(file.text(), span, mentions::is_name_character);
    let siblings = file.skill.as_ref().map(|skill| workspace.siblings(skill));
    let all = siblings
        .iter()
        .flat_map(|siblings| siblings.all().skills())
        .chain(workspace.skills().skills());
    let others = all.filter(|skill| {
        skill.file != file.document.path
            && !skill.is_excluded
            && skill.id().contains(typed)
            && is_legal_name(skill.id())
    });
    let mut by_id = BTreeMap::new();
    for skill in others.take(MAX_SKILLS) {
        by_id.entry(skill.id()).or_insert(&skill.description);
    }
    by_id
        .into_iter()
        .map(|(id, description)| Completion {
            documentation: Some(escape(description)),
            ..Completion::new(Kind::Skill, span, id)
        })
        .collect()
}
