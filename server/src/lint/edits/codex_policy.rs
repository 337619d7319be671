//! Makes a skill manual for Codex, in the skill's `agents/openai.yaml`.

use std::path::PathBuf;

use crate::document::Document;
use crate::lint::context::Context;
use crate::refactor::Change;
use crate::syntax::yaml::Node;
use crate::text::lines::{line_at, line_ending};
use crate::text::typos::{edit_distance, letters};
use crate::text::{Edit, Span, apply_edits};

const POLICY: &str = "policy";
const KEY: &str = "allow_implicit_invocation";

/// `None` if the file is faulty, or has the key already, in any spelling.
pub fn write_manual_policy(context: &Context, path: PathBuf) -> Option<Change> {
    let new_policy = |ending: &str| format!("{POLICY}:{ending}  {KEY}: false");
    if !context.workspace.exists(&path) {
        let ending = line_ending(context.text);
        return Some(Change::creating(path, new_policy(ending) + ending));
    }
    let document = context.workspace.document(&path);
    let (text, yaml, ending) = (&document.text, document.yaml(), line_ending(&document.text));
    let resembles = |own: &str, key| edit_distance(&letters(own), &letters(key), 2).is_some();
    let mut entries = yaml.root.iter().flat_map(Node::descendants).flat_map(Node::entries);
    if document.unreadable.is_some()
        || entries.any(|entry| {
            resembles(&entry.key, KEY) || (entry.key != POLICY && resembles(&entry.key, POLICY))
        })
    {
        return None;
    }
    let edit = match yaml.entry(POLICY) {
        None if text.is_empty() || text.ends_with(['\n', '\r']) => {
            Edit::insert(text.len(), new_policy(ending) + ending)
        }
        None => Edit::insert(text.len(), format!("{ending}{}{ending}", new_policy(ending))),
        Some(policy) if policy.value.is_null() || policy.value.span.of(text) == "{}" => {
            Edit::replace(Span::new(policy.key_span.start, policy.span().end), new_policy(ending))
        }
        Some(policy) => {
            let first = line_at(text, policy.value.span.start);
            Edit::insert(first.start, format!("{}{KEY}: false{ending}", first.indentation()))
        }
    };
    let edited = Document::new(path, apply_edits(text, std::slice::from_ref(&edit)));
    let is_written =
        edited.yaml().errors.is_empty() && edited.yaml().get(POLICY)?.get(KEY).is_some();
    is_written.then(|| Change::editing(&document, vec![edit]))
}
