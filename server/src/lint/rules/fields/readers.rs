//! What `unknown-field` and `metadata-value` share: a key that something reads is left alone.

use crate::lint::edits::allow_field;
use crate::lint::finding::Draft;
use crate::lint::rules::prelude::*;
use crate::spec::clawhub;
use crate::spec::client::Client;
use crate::spec::client_fields::tool_that_reads;
use crate::spec::clients::CLIENTS;
use crate::syntax::yaml::Entry;
use crate::workspace::catalog::Feature;
use crate::workspace::readers::Reading;

pub struct Readers<'a, 'c> {
    context: &'a Context<'c>,
    /// As `allowed-fields` spells it.
    key: String,
    reading: Reading,
    tool: Option<&'static str>,
}

impl<'a, 'c> Readers<'a, 'c> {
    pub fn of(context: &'a Context<'c>, key: &str, is_metadata: bool) -> Self {
        let reading = |skill| context.workspace.reading(skill, key, is_metadata);
        let tool = tool_that_reads(key)
            .or_else(|| (key == "version" && is_on_clawhub(context)).then_some("ClawHub"))
            .or_else(|| client_in_use(context, key));
        Self {
            context,
            key: if is_metadata { format!("metadata.{key}") } else { key.into() },
            reading: context.skill.map_or(Reading::Nobody, reading),
            tool: tool.filter(|_| !is_metadata),
        }
    }

    /// The script or the tool that reads the key.
    pub fn name(&self) -> Option<String> {
        match &self.reading {
            Reading::By(reader) => Some(code(&reader.place)),
            _ => self.tool.map(String::from),
        }
    }

    /// For a fix that changes the type of a field of the specification.
    pub fn guard(context: &'a Context<'c>, entry: &Entry, fix: Fix) -> Fix {
        let name = entry.value.is_list().then(|| Self::of(context, &entry.key, false).name());
        match name.flatten() {
            Some(name) => fix.held_back(&format!("may break {name}")),
            None => fix,
        }
    }

    /// Scanners look for what a skill declares that it may do, and publishing tools for its address.
    fn may_be_read_elsewhere(&self) -> bool {
        match self.key.as_str() {
            "permissions" | "capabilities" | "slug" => true,
            key if clawhub::FIELDS.contains(&key) => {
                is_on_clawhub(self.context) || is_among_clawhub_skills(self.context)
            }
            _ => false,
        }
    }

    /// Gives the finding its level and its fixes. `change` is the fix that a reader would notice.
    pub fn finish(&self, mut finding: Draft, change: impl FnOnce() -> Option<Fix>) {
        let allow = || allow_field(self.context, &self.key);
        if let Reading::By(reader) = &self.reading {
            finding = finding.related(&reader.path, reader.span, "It is read here");
        }
        if let Some(name) = self.name() {
            let by_hand = || Some(change()?.held_back(&format!("may break {name}")).by_hand());
            finding.level(Level::Info).manual_fixes(allow).manual_fixes(by_hand);
            return;
        }
        finding.fix(|| {
            Some(match self.reading {
                Reading::Pending => change()?.held_back("not yet known whether a script reads it"),
                Reading::Unknown => {
                    change()?.held_back("too many scripts to tell whether one reads it")
                }
                Reading::Nobody if self.may_be_read_elsewhere() => {
                    change()?.held_back("a tool outside the repository may read it")
                }
                Reading::Nobody | Reading::By(_) => change()?,
            })
        });
    }
}

/// The registry reads these blocks and leaves these files, and its authors add a `slug`.
fn is_on_clawhub(context: &Context) -> bool {
    let has = |name: &str| context.workspace.exists(&context.document.folder().join(name));
    let has_block =
        |key| context.yaml().get("metadata").is_some_and(|map| map.entry(key).is_some());
    clawhub::BLOCKS.into_iter().any(has_block)
        || context.yaml().entry("slug").is_some()
        || clawhub::FILES.into_iter().any(has)
}

fn is_among_clawhub_skills(context: &Context) -> bool {
    let Some(siblings) = context.siblings() else { return false };
    let mut others = clawhub::BLOCKS
        .into_iter()
        .flat_map(|key| siblings.others_with(Feature::NestedMetadata(key)));
    others.nth(1).is_some()
}

/// A client that reads the key, and that is no target but has a script or a block of its own here.
fn client_in_use(context: &Context, key: &str) -> Option<&'static str> {
    let (skill, metadata) = (context.skill?, context.yaml().get("metadata"));
    let is_in_use = |client: &&Client| {
        metadata.is_some_and(|map| map.entry(client.id).is_some())
            || context.workspace.has_script_for(skill, client.id)
    };
    Some(CLIENTS.iter().filter(|client| client.reads(key)).find(is_in_use)?.title)
}
