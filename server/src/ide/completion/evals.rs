//! Completion in `evals/evals.json`.

use super::{Completion, Kind, eval_cases, json, paths, whole_word};
use crate::document::reference::Base;
use crate::document::schema;
use crate::spec::fields::to_legal_name;
use crate::spec::shape::Key;
use crate::workspace::FileContext;

pub fn complete(file: &FileContext, offset: usize) -> Vec<Completion> {
    let text = file.text();
    let Some(position) = json::position(text, offset) else { return Vec::new() };
    let (typed, quote) = (position.typed, position.quote());
    if position.expects_key {
        let ((span, suffix), present) = (position.key_replacement(text), position.other_keys(text));
        let mut keys = schema::keys_under(&file.document, file.role, &position.path);
        keys.retain(|key| !present.contains(&key.name.as_str()));
        let complete = |key: &Key| Completion {
            text: format!("{quote}{}{suffix}", key.name),
            detail: key.required.then(|| "required".into()),
            documentation: Some(key.doc.clone()),
            ..Completion::new(Kind::Field, span, &key.name)
        };
        return keys.into_iter().map(complete).collect();
    }
    match (&position.path[..], &file.skill) {
        (["skill_name"], Some(skill)) => {
            let name = to_legal_name(skill.folder_name());
            let span = whole_word(text, typed, json::is_word_character);
            vec![Completion {
                text: format!("{quote}{name}{quote}"),
                ..Completion::new(Kind::Value, span, name)
            }]
        }
        (["evals"], _) if !position.is_in_string && position.is_in_list => {
            vec![eval_cases::next_json_case(file, typed)]
        }
        (["evals", "files"], _) if position.is_in_string => {
            paths::entries(file, Base::Skill, typed, paths::PathSyntax::Plain)
        }
        _ => Vec::new(),
    }
}
