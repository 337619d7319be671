//! Completion in `skill-lsp.toml`: keys, rule names, levels and targets.

use super::whole_word;
use super::{Completion, Kind};
use crate::config::ConfigKey;
use crate::config::Level;
use crate::ide::config_keys;
use crate::lint::rules;
use crate::spec::clients::client_ids;
use crate::text::Span;
use crate::workspace::FileContext;

pub fn complete(file: &FileContext, offset: usize) -> Vec<Completion> {
    let above = &file.text()[..offset];
    let line = &above[file.document.line_at(offset).start..];
    let table = config_keys::header_before(file.text(), offset);
    let word = &line[line.trim_end_matches(is_word_character).len()..];
    let span = Span::new(offset - word.len(), offset);
    let is_in_string = line.matches('"').count() % 2 == 1;
    let key = line.split_once('=').map(|(key, _)| key.trim());
    let is_about_rules = table.contains("rules") || key == Some("rules");
    let span = whole_word(file.text(), span, is_word_character);
    let words = |kind, words: &[&str]| {
        words.iter().map(|word| Completion::new(kind, span, *word)).collect()
    };
    let has_equals_sign = file.text()[span.end..].trim_start_matches([' ', '\t']).starts_with('=');
    let complete_key = |name: &str| {
        let mut completion = Completion::new(Kind::Field, span, name);
        if !has_equals_sign && !is_in_string {
            completion.text += " = ";
        }
        completion
    };
    match key {
        _ if line.contains('#') || line.trim_start().starts_with('[') => Vec::new(),
        Some("targets") if is_in_string => words(Kind::Value, &client_ids().collect::<Vec<_>>()),
        Some("level") if is_in_string => words(Kind::Value, &Level::ALL.map(Level::name)[1..]),
        Some("strict") => words(Kind::Value, &["true", "false"]),
        Some(_) if is_about_rules && is_in_string => {
            words(Kind::Value, &Level::ALL.map(Level::name))
        }
        None | Some("rules") if is_about_rules => rules::ALL
            .iter()
            .map(|rule| Completion {
                documentation: Some(rule.summary.into()),
                ..complete_key(rule.name)
            })
            .collect(),
        None if !is_in_string => {
            let keys = config_keys::under(table);
            let complete = |key: &ConfigKey| Completion {
                documentation: Some(key.doc.into()),
                ..complete_key(key.name)
            };
            keys.iter().map(complete).collect()
        }
        _ => Vec::new(),
    }
}

fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '-'
}
