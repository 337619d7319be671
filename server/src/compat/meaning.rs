//! Whether the name and the description that a client got are what the author meant.

use std::borrow::Cow;

use super::{Cause, Culprit, File, Loader, Verdict};
use crate::spec::client::Outcome::{Loads, Loses};
use crate::spec::client::{Identity, Tidy};
use crate::spec::dialect;
use crate::syntax::loading::{Fields, Kind};
use crate::syntax::yaml::Entry;
use crate::text::lines::line_at;
use crate::text::words::one_line;
use crate::text::{Edit, Span, apply_edits};

pub fn check(loader: &mut Loader, fields: &Fields) {
    let (file, client) = (loader.file, loader.client);
    for key in ["name", "description"] {
        let Some((entry, value)) = file.entry(key).zip(fields.get(key)) else { continue };
        let kind = fields.kind(value);
        let is_as_written = loader.culprit.is_none() && kind == Kind::Text;
        let is_unused = key == "name" && client.name.identity == Identity::Folder;
        if is_as_written || is_unused || kind == Kind::Null || is_explained(loader, entry) {
            continue;
        }
        let Some(meant) = meant(loader, entry) else { continue };
        let got = fields.text(value);
        let tidy = if key == "name" { Tidy::Trim } else { client.description.tidy };
        let [got, meant] = [&got, &meant].map(|text| one_line(&tidied(text, tidy)));
        if got == meant {
            continue;
        }
        let loss = match (key, meant.starts_with(&got)) {
            ("name", _) => "the name arrives changed",
            (_, true) => "only the start of the description is kept",
            (_, false) => "the description arrives changed",
        };
        let rules = if key == "name" { client.name.not_text } else { client.description.not_text };
        let own_fault = file.faults.iter().find(|fault| entry.span().covers(fault.span));
        if let Some(culprit) = own_fault.or(loader.culprit.as_ref()).cloned() {
            loader.blame(Loses(loss), &culprit);
        } else if rules == Loads {
            let fact = format!("{} as `{key}`", kind.describe());
            loader.blame(Loses(loss), &Culprit::new(Cause::Type(key), entry.mark(), fact));
        }
    }
}

/// Whether another reason, or the client's keeping what YAML drops, accounts for a difference.
fn is_explained(loader: &Loader, entry: &Entry) -> bool {
    let File { swallowed, duplicates, .. } = loader.file;
    let is_cut = loader
        .reasons
        .iter()
        .any(|reason| reason.verdict == Verdict::Unknown || reason.cause == Cause::DashesInValue);
    is_cut
        || swallowed.iter().any(|(own, _)| own.key == entry.key)
        || duplicates.iter().any(|(later, _)| later.key == entry.key)
}

/// The entry's text, or if it is broken, its text after our own fix.
fn meant<'a>(loader: &Loader<'a>, entry: &'a Entry) -> Option<Cow<'a, str>> {
    let document = loader.file.document;
    if !entry.value.is_broken() {
        return entry.value.text().map(Cow::from);
    }
    let text = &document.text;
    let piece = Span::new(line_at(text, entry.key_span.start).start, entry.value.span.end);
    let mut edits = Vec::new();
    for edit in document.yaml().faults.iter().flat_map(|fault| &fault.repair) {
        if piece.covers(edit.span) {
            let span = Span::sized(edit.span.start - piece.start, edit.span.len());
            edits.push(Edit::replace(span, &edit.text));
        }
    }
    let fixed = apply_edits(piece.of(text), &edits);
    let fields = loader.file.blocks.parse(&fixed, &dialect::LENIENT);
    let value = fields.as_ref().and_then(|fields| Some(fields.text(fields.get(&entry.key)?)));
    match value {
        Some(value) => Some(value.into_owned().into()),
        None => Some(entry.value.span.of(text).into()).filter(|_| !entry.value.span.is_empty()),
    }
}

pub fn tidied(text: &str, tidy: Tidy) -> String {
    match tidy {
        Tidy::Trim => text.trim().into(),
        Tidy::OneLine => one_line(text),
        Tidy::Unquote => text.trim().trim_matches(['"', '\'']).into(),
    }
}
