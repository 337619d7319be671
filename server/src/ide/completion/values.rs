//! Values for a key: words of an enum, paths, names, licences and tools.

use super::whole_word;
use super::word_in_prose;
use super::yaml_context::YamlContext;
use super::{Completion, Kind, paths};
use crate::document::Role;
use crate::document::reference::Base;
use crate::ide::known_keys;
use crate::spec::claude_code::PLUGIN_ROOT;
use crate::spec::claude_code::TOOLS;
use crate::spec::fields::{split_tools, to_legal_name};
use crate::syntax::yaml::scalar;
use crate::text::Span;
use crate::text::lines::line_at;
use crate::workspace::FileContext;

const COMMON_LICENSES: [&str; 6] =
    ["MIT", "Apache-2.0", "BSD-3-Clause", "CC-BY-4.0", "CC0-1.0", "MPL-2.0"];

pub fn complete(file: &FileContext, context: &YamlContext) -> Vec<Completion> {
    let text = file.text();
    let path: Vec<&str> = context.parents.iter().copied().chain(context.key).collect();
    if let (Role::SkillFile, ["hooks", .., "command"]) = (file.role, &path[..]) {
        return in_hook(file, context.typed);
    }
    let Some(key) =
        known_keys::at(file, &path).filter(|_| context.key.is_some() || context.starts_item)
    else {
        return Vec::new();
    };
    let typed = context.typed.of(text);
    let last_word = typed.rsplit([' ', ',', '[', '"', '\'']).next().unwrap_or(typed);
    let word = Span::new(context.typed.end - last_word.len(), context.typed.end);
    let whole = word_in_prose(text, word, |c| c.is_alphanumeric() || "-_.+".contains(c));
    let declared =
        known_keys::declared(file, &path).map(|key| key.shape.choices()).unwrap_or_default();
    let mut completions = match (file.role, &path[..]) {
        _ if !declared.is_empty() => declared_choices(text, context.typed, whole, &declared),
        (Role::SkillFile, ["name"]) | (Role::Cases, ["skill"]) => {
            folder_name(file, context.typed).into_iter().collect()
        }
        (Role::SkillFile, ["license"])
            if starts_license(&text[context.typed.start..word.start]) =>
        {
            licenses(file, whole)
        }
        (Role::SkillFile, ["allowed-tools" | "disallowed-tools"]) => {
            match typed.rsplit_once('(').filter(|(_, pattern)| !pattern.contains(')')) {
                Some(_) if last_word.contains('/') => {
                    let path = last_word.rsplit('(').next().unwrap_or(last_word);
                    paths::complete(
                        file,
                        Span::new(word.end - path.len(), word.end),
                        paths::PathSyntax::Plain,
                    )
                }
                Some(_) => Vec::new(),
                None => tools(text, context.typed, whole),
            }
        }
        _ if key.shape.is_path() => {
            paths::entries(file, Base::Skill, word, paths::PathSyntax::Plain)
        }
        _ => key
            .shape
            .choices()
            .into_iter()
            .filter(|word| !word.is_empty())
            .map(|label| Completion::new(Kind::Value, whole, label))
            .collect(),
    };
    if text[..context.typed.start].ends_with(':') {
        completions.iter_mut().for_each(|completion| completion.text.insert(0, ' '));
    }
    completions
}

/// A choice is YAML, and may have spaces. `word` is the last word of `typed`, up to its end.
fn declared_choices(text: &str, typed: Span, word: Span, choices: &[&str]) -> Vec<Completion> {
    let item = typed.of(text).rsplit([',', '[']).next().unwrap_or_default().trim_start();
    let unquoted = item.trim_start_matches(['"', '\'']);
    let start = typed.end - unquoted.len();
    let written = choices
        .iter()
        .map(|choice| choice.trim_matches('"'))
        .filter(|label| text[start..].starts_with(label));
    let span =
        Span::new(start, written.map(|label| start + label.len()).fold(word.end, usize::max));
    let complete = |choice: &&str| {
        let label = choice.trim_matches('"');
        let text = if unquoted.len() < item.len() { label } else { choice };
        Completion { text: text.into(), ..Completion::new(Kind::Value, span, label) }
    };
    choices.iter().map(complete).collect()
}

/// The variable for the plugin's folder, or a path after a variable.
fn in_hook(file: &FileContext, typed: Span) -> Vec<Completion> {
    let word = typed.of(file.text()).rsplit([' ', '"', '\'']).next().unwrap_or_default();
    let span = Span::new(typed.end - word.len(), typed.end);
    let variable = format!("${{{PLUGIN_ROOT}}}/");
    if !word.starts_with('$') {
        Vec::new()
    } else if word.contains('/') {
        paths::complete(file, span, paths::PathSyntax::Plain)
    } else {
        // The editor may have closed the brace already.
        let span =
            Span::new(span.start, span.end + usize::from(file.text()[span.end..].starts_with('}')));
        vec![Completion { retrigger: true, ..Completion::new(Kind::Variable, span, variable) }]
    }
}

fn folder_name(file: &FileContext, typed: Span) -> Option<Completion> {
    let name =
        Some(to_legal_name(file.skill.as_ref()?.folder_name())).filter(|name| !name.is_empty())?;
    let is_quoted = typed.of(file.text()).starts_with(['"', '\'']);
    let span = Span::new(typed.start + usize::from(is_quoted), typed.end);
    let span = whole_word(file.text(), span, |c| c.is_alphanumeric() || "-_".contains(c));
    let text = if is_quoted { name.clone() } else { scalar::write(&name) };
    Some(Completion {
        text,
        detail: Some("the folder's name".into()),
        ..Completion::new(Kind::Value, span, name)
    })
}

/// Whether a licence is next after `before`. The field may also hold a sentence.
fn starts_license(before: &str) -> bool {
    let previous = before.split([' ', '(', '[', '"', '\'']).rfind(|word| !word.is_empty());
    previous.is_none_or(|word| matches!(word, "OR" | "AND") || word.ends_with(','))
}

fn licenses(file: &FileContext, word: Span) -> Vec<Completion> {
    let listing = file.workspace.files.listing(file.fallback_root()).unwrap_or_default();
    let is_license =
        |name: &str| ["licen", "copying"].iter().any(|stem| name.to_lowercase().starts_with(stem));
    let files =
        listing.entries().iter().filter(|entry| !entry.item.is_folder && is_license(&entry.name));
    let mut known: Vec<_> = spdx::identifiers::LICENSES
        .iter()
        .filter(|license| license.flags & spdx::flags::IS_DEPRECATED == 0)
        .collect();
    known.sort_by_key(|license| {
        COMMON_LICENSES.iter().position(|common| *common == license.name).unwrap_or(usize::MAX)
    });
    let known = known.into_iter().map(|license| Completion {
        detail: Some(license.full_name.into()),
        ..Completion::new(Kind::Value, word, license.name)
    });
    files.map(|entry| Completion::new(Kind::File, word, &entry.name)).chain(known).collect()
}

fn tools(text: &str, typed: Span, word: Span) -> Vec<Completion> {
    let line = line_at(text, word.start);
    let others = [&text[typed.start..word.start], &text[word.end..line.end()]];
    let present: Vec<&str> = others
        .iter()
        .flat_map(|part| split_tools(part))
        .map(|tool| tool.trim_matches(['[', ']', '"', '\'']))
        .collect();
    TOOLS
        .iter()
        .filter(|tool| !present.contains(tool))
        .map(|tool| Completion::new(Kind::Value, word, *tool))
        .collect()
}
