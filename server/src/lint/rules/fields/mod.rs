//! Rules about the fields of the frontmatter.

pub mod allowed_tools_form;
pub mod duplicate_description;
pub mod duplicate_name;
pub mod field_length;
pub mod field_type;
pub mod invalid_name;
pub mod metadata_value;
pub mod missing_field;
pub mod missing_trigger;
pub mod misspelled_field;
pub mod name_mismatch;
pub mod placeholder_description;
mod readers;
pub mod unknown_field;

use std::sync::Arc;

use super::prelude::{Applicability, Context, Fix, code};
use crate::lint::edits::set_text;
use crate::lint::finding::FindingBuilder;
use crate::spec::fields::{is_legal_name, normalize_name};
use crate::spec::limits;
use crate::syntax::mentions::Mention;
use crate::syntax::yaml::Entry;
use crate::text::words::join;
use crate::workspace::name_index::SkillSummary;

/// The `name`, unless another rule reports that it is missing, mistyped or too long.
fn checkable_name<'a>(context: &Context<'a>) -> Option<(&'a Entry, &'a str)> {
    let entry = context.yaml().entry("name")?;
    let name = entry.value.string()?.trim();
    (1..=limits::NAME).contains(&normalize_name(name).chars().count()).then_some((entry, name))
}

fn use_folder_name(context: &Context, entry: &Entry) -> Option<Fix> {
    let folder =
        context.skill.map(|skill| skill.folder_name()).filter(|name| is_legal_name(name))?;
    let title = format!("Use the folder's name, {}", code(folder));
    let fix = Fix::new(Applicability::Unsafe, title, set_text(context, entry, folder));
    let is_called = |mention: &Mention| {
        Some(&context.text[mention.sigil + 1..mention.name.end]) == entry.value.text()
    };
    if context.document.mentions().iter().any(is_called) {
        return Some(fix.manual_because("the text calls it by its old name"));
    }
    if entry.value.text().is_some_and(|name| name.ends_with(&format!("-{folder}"))) {
        return Some(fix.manual_because("drops the name's prefix"));
    }
    Some(unless_name_is_taken(context, folder, fix))
}

/// Keeps a fix that sets `name` out of bulk changes, if another skill has or would get that name.
/// A mirror, which has the same folder name and the same `name`, does not count.
fn unless_name_is_taken(context: &Context, name: &str, fix: Fix) -> Fix {
    let current = context.document.field_text("name");
    let is_rival = |other: &Arc<SkillSummary>| {
        other.file != context.document.path
            && !other.is_excluded
            && (other.folder_name() != name
                || (other.name.as_deref() != current && current.is_some()))
    };
    let is_taken = context.workspace.skills().with_name(name).any(is_rival)
        || context.siblings().is_some_and(|siblings| siblings.others_with_name(name).any(is_rival));
    if is_taken { fix.manual_because("another skill has that name") } else { fix }
}

const MAX_SIBLINGS_LISTED: usize = 3;

/// "`../a` and `../b`".
fn sibling_folders(siblings: &[&Arc<SkillSummary>]) -> String {
    join(siblings.iter().map(|other| code(&format!("../{}", other.folder_name()))), "and")
}

/// Adds the field `key` of each sibling as a related location.
fn relate_siblings(
    context: &Context,
    mut finding: FindingBuilder,
    siblings: &[&Arc<SkillSummary>],
    key: &str,
    message: &'static str,
) {
    for other in siblings {
        let span =
            context.workspace.document(&other.file).yaml().entry(key).map(Entry::report_span);
        finding = finding.related(&other.file, span.unwrap_or_default(), message);
    }
}
