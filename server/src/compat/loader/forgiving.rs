//! Models a parser that never fails. Its behaviour is known for only some faults, so the model
//! starts from our recovered tree, and any other fault gives `unknown`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::state::Loader;
use crate::spec::outcome::Outcome::Unknown;
use crate::syntax::loading::Fields;
use crate::syntax::loading::repair::Reading;
use crate::syntax::yaml::{Fault, FaultKind};

pub fn read<'a>(loader: &mut Loader<'a>) -> Reading<'a> {
    let (file, dialect) = (loader.file, loader.client.yaml.dialect);
    let (text, yaml) = (&file.document.text, file.document.yaml());
    if yaml.faults.is_empty() && file.duplicates.is_empty() {
        let fields = Some(file.blocks.as_written(dialect)).filter(Fields::is_map);
        return Reading { fields, is_second_try: false };
    }
    let mut values = FxHashMap::default();
    for (fault, culprit) in yaml.faults.iter().zip(&file.faults) {
        let value = kept_value(fault, text).unwrap_or_else(|| {
            loader.blame(Unknown, culprit);
            fault.value.of(text)
        });
        values.insert(fault.value.start, value);
    }
    let (mut entries, mut seen) = (Vec::new(), FxHashSet::default());
    for entry in yaml.entries().iter().filter(|entry| seen.insert(&entry.key)) {
        entries.push(match values.get(&entry.value.span.start) {
            Some(value) if entry.value.is_broken() => Fields::text_entry(&entry.key, value),
            _ => entry.clone(),
        });
    }
    Reading { fields: Some(Fields::new(text.into(), entries, dialect)), is_second_try: true }
}

fn kept_value<'a>(fault: &Fault, text: &'a str) -> Option<&'a str> {
    let value = fault.value.of(text);
    let first_line = value.split(['\n', '\r']).next().unwrap_or(value);
    match fault.kind {
        FaultKind::Colon if !first_line.contains(": ") => Some(first_line),
        FaultKind::TextAfterQuote => value.get(1..)?.split(value.get(..1)?).next(),
        FaultKind::Brackets if fault.place.key == "description" => None,
        FaultKind::Colon
        | FaultKind::Reserved('`')
        | FaultKind::Brackets
        | FaultKind::Tab
        | FaultKind::TwoKeys(_) => Some(value),
        _ => None,
    }
}
