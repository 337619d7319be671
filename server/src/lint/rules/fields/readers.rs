//! The scripts and tools that read a frontmatter key. A fix must not change a key that has a
//! reader.

use crate::lint::edits::allow_field;
use crate::lint::finding::FindingBuilder;
use crate::lint::heuristics::fields::{client_in_use, is_on_clawhub, may_be_read_elsewhere};
use crate::lint::rules::prelude::*;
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
            .or_else(|| client_in_use(context, key));
        Self {
            context,
            key: if is_metadata { format!("metadata.{key}") } else { key.into() },
            reading: context.skill.map_or(FieldUsage::Unread, reading),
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

    /// Makes a fix that turns a list into a string unsafe, if something reads the field.
    pub fn guard(context: &'a Context<'c>, entry: &Entry, fix: Fix) -> Fix {
        let name = entry.value.is_list().then(|| Self::of(context, &entry.key, false).name());
        match name.flatten() {
            Some(name) => fix.unsafe_because(&format!("may break {name}")),
            None => fix,
        }
    }

    /// Gives the finding its level and its fixes. `change` is the fix that a reader would notice.
    pub fn finish(&self, mut finding: FindingBuilder, change: impl FnOnce() -> Option<Fix>) {
        let allow = || allow_field(self.context, &self.key);
        if let FieldUsage::ReadBy(reader) = &self.reading {
            finding = finding.related(&reader.path, reader.span, "It is read here");
        }
        if let Some(name) = self.name() {
            let manual = || Some(change()?.unsafe_because(&format!("may break {name}")).manual());
            finding.level(Level::Info).manual_fixes(allow).manual_fixes(manual);
            return;
        }
        finding.fix(|| {
            Some(match self.reading {
                FieldUsage::Pending => {
                    change()?.unsafe_because("not yet known whether a script reads it")
                }
                FieldUsage::Unknown => {
                    change()?.unsafe_because("too many scripts to tell whether one reads it")
                }
                FieldUsage::Unread if may_be_read_elsewhere(self.context, &self.key) => {
                    change()?.unsafe_because("a tool outside the repository may read it")
                }
                FieldUsage::Unread | FieldUsage::ReadBy(_) => change()?,
            })
        });
    }
}
