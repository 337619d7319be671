//! Reports a name or a description that a client parses differently from what the author intended.

use std::borrow::Cow;

use super::state::{Culprit, Loader, ParsedSkill};
use crate::compat::verdict::{Cause, Verdict};
use crate::spec::client::{Identity, Normalization};
use crate::spec::dialect;
use crate::spec::outcome::Outcome::{Loads, Loses};
use crate::syntax::loading::{LoadedFields, ValueKind};
use crate::syntax::yaml::Entry;
use crate::text::lines::line_at;
use crate::text::words::one_line;
use crate::text::{Edit, Span, apply_edits};

pub fn check(loader: &mut Loader, fields: &LoadedFields) {
    let (file, client) = (loader.file, loader.client);
    for key in ["name", "description"] {
        let Some((entry, value)) = file.entry(key).zip(fields.get(key)) else { continue };
        let kind = fields.kind(value);
        let is_as_written = loader.culprit.is_none() && kind == ValueKind::Text;
        let is_unused = key == "name" && client.name.identity == Identity::Folder;
        if is_as_written || is_unused || kind == ValueKind::Null || is_explained(loader, entry) {
            continue;
        }
        let Some(intended) = intended(loader, entry) else { continue };
        let received = fields.text(value);
        let normalization =
            if key == "name" { Normalization::Trim } else { client.description.normalization };
        let [received, intended] =
            [&received, &intended].map(|text| one_line(&normalized(text, normalization)));
        if received == intended {
            continue;
        }
        let loss = match (key, intended.starts_with(&received)) {
            ("name", _) => "the name is garbled",
            (_, true) => "only the start of the description is kept",
            (_, false) => "the model gets a garbled description",
        };
        let if_not_text =
            if key == "name" { client.name.not_text } else { client.description.not_text };
        let entry_fault = file.faults.iter().find(|fault| entry.span().covers(fault.span));
        if let Some(culprit) = entry_fault.or(loader.culprit.as_ref()).cloned() {
            loader.blame(Loses(loss), &culprit);
        } else if if_not_text == Loads {
            let fact = format!("{} as `{key}`", kind.describe());
            loader.blame(Loses(loss), &Culprit::new(Cause::Type(key), entry.report_span(), fact));
        }
    }
}

/// Whether a difference is already reported, or comes from the client keeping text that YAML drops.
fn is_explained(loader: &Loader, entry: &Entry) -> bool {
    let ParsedSkill { dropped_parts, duplicates, .. } = loader.file;
    let is_cut = loader
        .reasons
        .iter()
        .any(|reason| reason.verdict == Verdict::Unknown || reason.cause == Cause::DashesInValue);
    is_cut
        || dropped_parts.iter().any(|(other, _)| other.key == entry.key)
        || duplicates.iter().any(|(later, _)| later.key == entry.key)
}

/// The entry's text, or if it is broken, its text after our own fix.
fn intended<'a>(loader: &Loader<'a>, entry: &'a Entry) -> Option<Cow<'a, str>> {
    let document = loader.file.document;
    if !entry.value.is_broken() {
        return entry.value.text().map(Cow::from);
    }
    let text = &document.text;
    let source = Span::new(line_at(text, entry.key_span.start).start, entry.value.span.end);
    let mut edits = Vec::new();
    for edit in document.yaml().errors.iter().flat_map(|fault| &fault.repair) {
        if source.covers(edit.span) {
            let span = Span::sized(edit.span.start - source.start, edit.span.len());
            edits.push(Edit::replace(span, &edit.text));
        }
    }
    let fixed = apply_edits(source.of(text), &edits);
    let fields = loader.file.blocks.parse(&fixed, &dialect::LENIENT);
    let value = fields.as_ref().and_then(|fields| Some(fields.text(fields.get(&entry.key)?)));
    match value {
        Some(value) => Some(value.into_owned().into()),
        None => Some(entry.value.span.of(text).into()).filter(|_| !entry.value.span.is_empty()),
    }
}

pub fn normalized(text: &str, normalization: Normalization) -> String {
    match normalization {
        Normalization::Trim => text.trim().into(),
        Normalization::OneLine => one_line(text),
        Normalization::Unquote => text.trim().trim_matches(['"', '\'']).into(),
    }
}
