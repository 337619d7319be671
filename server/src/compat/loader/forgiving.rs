//! Models a parser that never fails. Its behaviour is known for only some faults, so the model
//! starts from our recovered tree, and any other fault gives `unknown`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::state::Loader;
use crate::spec::outcome::Outcome::Unknown;
use crate::syntax::loading::LoadedFields;
use crate::syntax::loading::repair::BlockParse;
use crate::syntax::yaml::{SyntaxError, SyntaxErrorKind};

pub fn read<'a>(loader: &mut Loader<'a>) -> BlockParse<'a> {
    let (file, dialect) = (loader.file, loader.client.yaml.dialect);
    let (text, yaml) = (&file.document.text, file.document.yaml());
    if yaml.errors.is_empty() && file.duplicates.is_empty() {
        let fields = Some(file.blocks.as_written(dialect)).filter(LoadedFields::is_map);
        return BlockParse { fields, used_fallback: false };
    }
    let mut values = FxHashMap::default();
    for (fault, culprit) in yaml.errors.iter().zip(&file.faults) {
        let value = kept_value(fault, text).unwrap_or_else(|| {
            loader.blame(Unknown, culprit);
            fault.value.of(text)
        });
        values.insert(fault.value.start, value);
    }
    let (mut entries, mut seen) = (Vec::new(), FxHashSet::default());
    for entry in yaml.entries().iter().filter(|entry| seen.insert(&entry.key)) {
        entries.push(match values.get(&entry.value.span.start) {
            Some(value) if entry.value.is_broken() => LoadedFields::text_entry(&entry.key, value),
            _ => entry.clone(),
        });
    }
    BlockParse {
        fields: Some(LoadedFields::new(text.into(), entries, dialect)),
        used_fallback: true,
    }
}

fn kept_value<'a>(fault: &SyntaxError, text: &'a str) -> Option<&'a str> {
    let value = fault.value.of(text);
    let first_line = value.split(['\n', '\r']).next().unwrap_or(value);
    match fault.kind {
        SyntaxErrorKind::Colon if !first_line.contains(": ") => Some(first_line),
        SyntaxErrorKind::TextAfterQuote => value.get(1..)?.split(value.get(..1)?).next(),
        SyntaxErrorKind::Brackets if fault.entry_context.key == "description" => None,
        SyntaxErrorKind::Colon
        | SyntaxErrorKind::EntryAfterMetadata
        | SyntaxErrorKind::Reserved('`')
        | SyntaxErrorKind::Brackets
        | SyntaxErrorKind::Tab
        | SyntaxErrorKind::TwoKeys(_) => Some(value),
        _ => None,
    }
}
