//! What a client's YAML parser, and its repair, make of the block.

use super::state::{Culprit, Loader};
use super::{altered, blame, forgiving};
use crate::compat::verdict::Cause;
use crate::spec::dialect::Repair;
use crate::spec::outcome::Outcome::{Loses, Skips};
use crate::syntax::loading::LoadedFields;
use crate::syntax::loading::repair::{BlockParse, read};
use crate::text::words::code;

pub fn check(loader: &mut Loader) {
    let Some(block) = loader.block else { return };
    let (file, rules) = (loader.file, &loader.client.yaml);
    let parse = match rules.repair {
        Repair::Forgiving => forgiving::read(loader),
        _ => read(&file.blocks, block.of(&file.document.text), rules.dialect, loader.repair()),
    };
    let BlockParse { fields: Some(fields), used_fallback } = parse else { return fail(loader) };
    if let Some((outcome, culprit)) = loader.loss.take() {
        loader.blame(outcome, &culprit);
    }
    if used_fallback && loader.culprit.is_none() {
        loader.culprit = blame::suspects(loader).into_iter().next();
    }
    duplicates(loader);
    comments(loader, &fields);
    altered::check(loader, &fields);
    loader.fields = Some(fields);
}

fn fail(loader: &mut Loader) {
    let (file, rules) = (loader.file, &loader.client.yaml);
    let culprits = match loader.culprit.take() {
        Some(framing) => vec![framing],
        None => blame::for_failure(loader),
    };
    for culprit in &culprits {
        loader.blame(rules.failure, culprit);
    }
    // Keep going, to report the client's reasons about the fields too.
    let is_parser_specific = |culprit: &Culprit| {
        matches!(culprit.cause, Cause::DuplicateKey | Cause::Parser | Cause::Comment)
    };
    if rules.failure == Skips
        && file.document.has_fields()
        && culprits.iter().all(is_parser_specific)
    {
        loader.fields = Some(file.blocks.as_written(rules.dialect));
    } else {
        loader.is_finished = true;
    }
}

fn duplicates(loader: &mut Loader) {
    let (file, client) = (loader.file, loader.client);
    let loss = match client.yaml.repair {
        Repair::Forgiving => "only the first value is kept",
        _ => "only the last value is kept",
    };
    let top = file.document.yaml().entries();
    for (later, _) in &file.duplicates {
        let is_top_level =
            || top.binary_search_by_key(&later.key_span, |entry| entry.key_span).is_ok();
        if client.uses(&later.key) && is_top_level() {
            loader.blame(Loses(loss), &blame::duplicate(later));
        }
    }
}

/// Parts of an unquoted value that YAML drops, unless the client's repair has kept them.
fn comments(loader: &mut Loader, fields: &LoadedFields) {
    let (file, client) = (loader.file, loader.client);
    for &(entry, part) in file.dropped_parts.iter().filter(|(entry, _)| client.uses(&entry.key)) {
        let written = part.of(&file.document.text);
        if fields.get(&entry.key).is_none_or(|value| fields.text(value).contains(written)) {
            continue;
        }
        if written.starts_with('#') {
            let fact = || format!("` #` in the unquoted {}", code(&entry.key));
            loader.note(Loses("the rest is read as a comment"), Cause::Comment, part, fact);
        } else {
            loader.blame(Loses("that word is dropped"), &blame::tag_or_anchor(written, part));
        }
    }
}
