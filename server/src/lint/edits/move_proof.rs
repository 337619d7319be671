//! Proves a move under `metadata` by rereading the frontmatter with and without it.

use crate::lint::context::Context;
use crate::syntax::second_reader;
use crate::syntax::yaml::{self, Entry, Node, Yaml};
use crate::text::lines::line_at;
use crate::text::{Edit, Span, apply_edits};

/// In a longer map only the entries beside the edits are reread, or n moves would take n² time.
const ENTRIES_REREAD: usize = 24;

pub struct Proof<'a> {
    /// The text up to the end of the frontmatter.
    text: &'a str,
    start: usize,
    key: &'a str,
    /// Deletions of the entries that are far from every edit.
    cuts: Vec<Edit>,
    before: String,
}

impl<'a> Proof<'a> {
    pub fn new(context: &'a Context, entry: &'a Entry, frontmatter: Span) -> Self {
        let (text, entries) = (&context.text[..frontmatter.end], context.yaml().entries());
        let metadata = context.yaml().entry("metadata");
        let index_of = |entry: &Entry| entries.partition_point(|own| own.key_span < entry.key_span);
        let edited: Vec<usize> = metadata.into_iter().chain([entry]).map(index_of).collect();
        let mut cuts = cuts_around(text, entries, &edited);
        if let Some(metadata) =
            metadata.filter(|entry| !entry.value.is_flow() && !entry.value.is_alias())
        {
            cuts.extend(cuts_around(text, metadata.value.entries(), &[]));
        }
        let before = apply_edits(text, &cuts)[frontmatter.start..].to_string();
        Self { text, start: frontmatter.start, key: &entry.key, cuts, before }
    }

    /// The bytes that one try rereads.
    pub fn len(&self) -> usize {
        self.before.len()
    }

    /// Whether the edits only move the field, and give it the string `value`.
    pub fn holds(&self, edits: &[Edit], value: &str) -> bool {
        let after = &apply_edits(self.text, &[&self.cuts, edits].concat())[self.start..];
        if let Some(verdict) = second_reader::is_faithful_move(&self.before, after, self.key, value)
        {
            return verdict;
        }
        // Another field is broken, so only our own reader can tell.
        let new = parse(after);
        let moved = new.get("metadata").and_then(|map| map.get(self.key)).and_then(Node::string);
        moved == Some(value) && self.keeps_the_others(&new)
    }

    /// Whether the edits change no other field.
    pub fn holds_for_removal(&self, edits: &[Edit]) -> bool {
        self.keeps_the_others(&parse(
            &apply_edits(self.text, &[&self.cuts, edits].concat())[self.start..],
        ))
    }

    fn keeps_the_others(&self, new: &Yaml) -> bool {
        let old = parse(&self.before);
        let is_same = |entry: &Entry| {
            old.get(&entry.key).zip(new.get(&entry.key)).is_some_and(|(old, new)| is_kept(old, new))
        };
        new.faults.len() == old.faults.len()
            && old.entries().iter().filter(|entry| entry.key != self.key).all(is_same)
    }
}

fn parse(text: &str) -> Yaml {
    yaml::parse(text, Span::whole(text), &[])
}

/// Whether `new` has all of `old`. A map may have gained entries, and an empty value may have become one.
fn is_kept(old: &Node, new: &Node) -> bool {
    if old.is_alias() || new.is_alias() {
        return old.is_alias() == new.is_alias();
    }
    let has_entry = |entry: &Entry| {
        let mut same_key = new.entries().iter().filter(|other| other.key == entry.key);
        same_key.any(|other| is_kept(&entry.value, &other.value))
    };
    old.text() == new.text()
        && old.items().len() == new.items().len()
        && old.items().iter().zip(new.items()).all(|(old, new)| is_kept(old, new))
        && old.entries().iter().all(has_entry)
}

/// Cuts out all entries but the first, the last, those at `edited` and their neighbours.
fn cuts_around(text: &str, entries: &[Entry], edited: &[usize]) -> Vec<Edit> {
    if entries.len() <= ENTRIES_REREAD {
        return Vec::new();
    }
    let last = entries.len() - 1;
    let mut kept = vec![0, last];
    for &index in edited {
        kept.extend(index.saturating_sub(1)..=last.min(index + 1));
    }
    kept.sort_unstable();
    let start = |index: usize| line_at(text, entries[index].key_span.start).start;
    let gaps = kept.windows(2).filter(|pair| pair[0] + 1 < pair[1]);
    gaps.map(|pair| Edit::delete(Span::new(start(pair[0] + 1), start(pair[1])))).collect()
}
