//! Verifies that moving or removing a frontmatter field leaves the other fields unchanged.

use super::value::as_string;
use crate::lint::context::Context;
use crate::syntax::cross_check;
use crate::syntax::yaml::{self, Entry, Node, Yaml};
use crate::text::{Edit, Span, apply_edits};
use rustc_hash::FxHashMap;

/// Verifying each field parses the whole frontmatter. Bounding the number of fields times the
/// frontmatter's bytes keeps that from taking quadratic time.
const MAX_REPARSED_BYTES: usize = 2 << 20;

pub struct EditVerifier<'a> {
    /// The text up to the end of the frontmatter.
    text: &'a str,
    frontmatter: Span,
    key: &'a str,
}

impl<'a> EditVerifier<'a> {
    /// `None` if the frontmatter is too large.
    pub fn new(context: &'a Context, entry: &'a Entry, frontmatter: Span) -> Option<Self> {
        let is_affordable =
            context.yaml().entries().len() * frontmatter.len() <= MAX_REPARSED_BYTES;
        is_affordable.then(|| Self {
            text: &context.text[..frontmatter.end],
            frontmatter,
            key: &entry.key,
        })
    }

    /// Whether the edits only move the field, and give it the string `value`.
    pub fn is_valid_move(&self, edits: &[Edit], value: &str) -> bool {
        let after = self.after(edits);
        cross_check::is_faithful_move(self.before(), &after, self.key, value).unwrap_or_else(|| {
            // serde_yaml cannot read the original, so compare with our recovering parser.
            let new = parse(&after);
            let moved =
                new.get("metadata").and_then(|map| map.get(self.key)).and_then(Node::string);
            moved == Some(value) && self.keeps_other_fields(&new)
        })
    }

    /// Whether the edits change no other field.
    pub fn is_valid_removal(&self, edits: &[Edit]) -> bool {
        self.keeps_other_fields(&parse(&self.after(edits)))
    }

    fn before(&self) -> &str {
        self.frontmatter.of(self.text)
    }

    fn after(&self, edits: &[Edit]) -> String {
        apply_edits(self.text, edits).split_off(self.frontmatter.start)
    }

    fn keeps_other_fields(&self, new: &Yaml) -> bool {
        let old = parse(self.before());
        let is_same = |entry: &Entry| {
            old.get(&entry.key)
                .zip(new.get(&entry.key))
                .is_some_and(|(old, new)| is_subtree_of(old, new))
        };
        new.errors.len() == old.errors.len()
            && old.entries().iter().filter(|entry| entry.key != self.key).all(is_same)
    }
}

fn parse(text: &str) -> Yaml {
    yaml::parse(text, Span::whole(text), &[])
}

/// Whether `new` has all of `old`. A map may have gained entries, and an empty value may have
/// become a map.
fn is_subtree_of(old: &Node, new: &Node) -> bool {
    if old.is_alias() || new.is_alias() {
        return old.is_alias() == new.is_alias();
    }
    let has_entry = |entry: &Entry| {
        let mut same_key = new.entries().iter().filter(|other| other.key == entry.key);
        same_key.any(|other| is_subtree_of(&entry.value, &other.value))
    };
    old.text() == new.text()
        && old.items().len() == new.items().len()
        && old.items().iter().zip(new.items()).all(|(old, new)| is_subtree_of(old, new))
        && old.entries().iter().all(has_entry)
}

/// Whether fixes that are each right are right together: a field that moved has its old value as a
/// string, and a field that no finding is `about` has its old value.
pub fn keeps_values(before: &Yaml, after: &Yaml, about: &[Span]) -> bool {
    let keys: FxHashMap<&str, &Node> =
        after.entries().iter().map(|entry| (&*entry.key, &entry.value)).collect();
    before.entries().iter().all(|entry| match keys.get(&*entry.key) {
        Some(new) => {
            about.iter().any(|span| span.touches(entry.span())) || is_subtree_of(&entry.value, new)
        }
        None => match after.get("metadata").and_then(|map| map.get(&entry.key)) {
            Some(moved) => {
                as_string(&entry.value).is_some_and(|(old, _)| moved.text() == Some(&old))
            }
            None => about.iter().any(|span| span.touches(entry.span())),
        },
    })
}
