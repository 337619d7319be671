//! Completion in Markdown: paths, anchors, other skills and variables. Prose gets none.

use std::collections::BTreeMap;

use super::paths::{self, Writing};
use super::{Completion, Kind};
use crate::document::{Role, arguments};
use crate::ide::markup::escape;
use crate::spec::claude_code::{ARGUMENTS, ARGUMENTS_DOC, VARIABLES};
use crate::spec::clients::CLAUDE_CODE;
use crate::spec::fields::is_legal_name;
use crate::syntax::markdown::RegionKind;
use crate::syntax::mentions;
use crate::text::Span;
use crate::workspace::Subject;

const MOST_SKILLS_OFFERED: usize = 2000;

pub fn complete(subject: &Subject, offset: usize) -> Vec<Completion> {
    let text = subject.text();
    let before = &text[subject.document.line_at(offset).start..offset];
    let ending_here = |typed: &str| Span::new(offset - typed.len(), offset);
    let region =
        subject.document.markdown().region_at(offset.saturating_sub(1)).map(|region| region.kind);
    let is_in_block = matches!(region, Some(RegionKind::ShellBlock | RegionKind::OtherBlock));
    let is_in_code = !is_in_block && before.matches('`').count() % 2 == 1;
    let offers_paths = subject.role != Role::Instructions;
    if let Some(typed) =
        link_destination(before).filter(|_| offers_paths && !is_in_block && !is_in_code)
    {
        return paths::complete(subject, ending_here(typed), Writing::Link);
    }
    let word = before
        .rsplit(|c: char| c.is_whitespace() || "`\"'([=|*，。：".contains(c))
        .next()
        .unwrap_or(before);
    let span = ending_here(word);
    let starts_code = is_in_code && text[..span.start].ends_with('`');
    match word.split_at_checked(1) {
        Some((sign @ ("/" | "$"), name)) if !name.contains('/') => {
            let mut completions = if sign == "$" { variables(subject, span) } else { Vec::new() };
            if !is_in_block
                && (!is_in_code || starts_code)
                && mentions::can_start_at(text, span.start)
                && name.chars().all(mentions::is_name_character)
            {
                completions.extend(skills(subject, ending_here(name)));
            }
            completions
        }
        _ if offers_paths && (starts_code || word.contains('/')) => {
            paths::complete(subject, span, Writing::Plain)
        }
        _ => Vec::new(),
    }
}

/// What has been typed of the destination in `[text](…` or `[label]: …`.
fn link_destination(before: &str) -> Option<&str> {
    let definition = || {
        before
            .trim_start()
            .strip_prefix('[')
            .filter(|label| !label.starts_with('^'))?
            .split_once("]: ")
    };
    let (_, typed) = before.rsplit_once("](").or_else(definition)?;
    (!typed.contains([' ', ')', '>'])).then(|| typed.trim_start_matches('<'))
}

fn variables(subject: &Subject, span: Span) -> Vec<Completion> {
    // A lone `$` may start a price, so without a target the skill must give some sign.
    let takes_arguments = ["arguments", "argument-hint"]
        .iter()
        .any(|key| subject.document.yaml().entry(key).is_some());
    let is_for_claude = match subject.settings.targets() {
        [] => span.len() > 1 || takes_arguments,
        _ => subject.settings.has_target(CLAUDE_CODE),
    };
    let is_price = span.of(subject.text())[1..].starts_with(|c: char| c.is_ascii_digit());
    if subject.role != Role::SkillFile || !is_for_claude || is_price {
        return Vec::new();
    }
    // The editor may have closed the brace already.
    let closes =
        span.of(subject.text()).starts_with("${") && subject.text()[span.end..].starts_with('}');
    let span = Span::new(span.start, span.end + usize::from(closes));
    let named = arguments::names(&subject.document)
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

fn skills(subject: &Subject, span: Span) -> Vec<Completion> {
    let (workspace, typed) = (&subject.workspace, span.of(subject.text()));
    let siblings = subject.skill.as_ref().map(|skill| workspace.siblings(skill));
    let all = siblings
        .iter()
        .flat_map(|siblings| siblings.all().skills())
        .chain(workspace.skills().skills());
    let others = all.filter(|skill| {
        skill.file != subject.document.path
            && !skill.is_excluded
            && skill.id().contains(typed)
            && is_legal_name(skill.id())
    });
    let mut by_id = BTreeMap::new();
    for skill in others.take(MOST_SKILLS_OFFERED) {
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
