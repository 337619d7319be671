//! The scripts and tools that read a frontmatter key. A fix must not change a key that has a
//! reader.

use crate::lint::edits::allow_field;
use crate::lint::edits::declare_shared_fields;
use crate::lint::finding::FindingBuilder;
use crate::lint::heuristics::fields::is_for_tanstack_intent;
use crate::lint::heuristics::fields::{client_in_use, is_on_clawhub};
use crate::lint::rules::prelude::*;
use crate::spec::client_fields::TANSTACK_INTENT;
use crate::spec::client_fields::tool_that_reads;
use crate::syntax::yaml::Entry;
use crate::workspace::readers::FieldUsage;

pub struct KeyReaders<'a, 'c> {
    context: &'a Context<'c>,
    /// The key as `allowed-fields` spells it.
    key: String,
    reading: FieldUsage,
    tool: Option<&'static str>,
}

impl<'a, 'c> KeyReaders<'a, 'c> {
    pub fn of(context: &'a Context<'c>, key: &str, is_metadata: bool) -> Self {
        let reading = |skill| context.workspace.field_usage(skill, key, is_metadata);
        let tool = tool_that_reads(key)
            .or_else(|| (key == "version" && is_on_clawhub(context)).then_some("ClawHub"))
            .or_else(|| {
                (key == "sources" && is_for_tanstack_intent(context)).then_some(TANSTACK_INTENT)
            })
            .or_else(|| client_in_use(context, key));
        Self {
            context,
            key: if is_metadata { format!("metadata.{key}") } else { key.into() },
            reading: context.skill.map_or(FieldUsage::NotFound, reading),
            tool: tool.filter(|_| !is_metadata),
        }
    }

    /// The script or the tool that reads the key.
    pub fn name(&self) -> Option<String> {
        match &self.reading {
            FieldUsage::ReadBy(reader) => Some(code(&reader.location)),
            _ => self.tool.map(String::from),
        }
    }

    /// Keeps a fix that turns a list into a string out of bulk changes, if something reads the field.
    pub fn guard(context: &'a Context<'c>, entry: &Entry, fix: Fix) -> Fix {
        if entry.value.is_list() { Self::of(context, &entry.key, false).restrict(fix) } else { fix }
    }

    /// Gives the finding its level and its fixes. `change` is the fix that a reader would notice.
    pub fn finish(&self, mut finding: FindingBuilder, change: impl FnOnce() -> Option<Fix>) {
        // Allowing a key would not make a target accept it.
        let is_refused =
            || self.context.is_refused_by_a_target(&self.key) && !self.key.starts_with("metadata.");
        let allow = || {
            let fixes = [
                declare_shared_fields(self.context, &self.key),
                allow_field(self.context, &self.key),
            ];
            fixes.into_iter().flatten().filter(|_| !is_refused())
        };
        let change = || Some(self.restrict(change()?));
        if let FieldUsage::ReadBy(reader) = &self.reading {
            finding = finding.related(&reader.path, reader.span, "It is read here");
        }
        match self.name() {
            Some(_) => finding.level(Level::Hint).manual_fixes(allow).manual_fixes(change),
            None => finding.fix(change).manual_fixes(allow),
        };
    }

    fn restrict(&self, fix: Fix) -> Fix {
        match self.name() {
            Some(name) => fix.manual_because(&format!("may break {name}")),
            // The search may yet find a reader, so "Move all" must wait.
            None if matches!(self.reading, FieldUsage::Pending) => {
                Fix { moves_field: false, ..fix }
            }
            None => fix,
        }
    }
}
