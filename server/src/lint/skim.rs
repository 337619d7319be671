//! Tells without parsing that a bundled file leads to no other file. Most bundled text does not,
//! and parsing it would be the largest cost of `check`.
//!
//! A rule judges a path in a bundled file only if it is a link, or leads to something that exists.
//! Whatever might be either counts here, in code and in prose alike.

use memchr::{memchr_iter, memmem};

use crate::document::reference::base_of_variable;

/// `folders` are those that a relative path can start with: the ones beside the file, and the
/// ones at the top of its skill.
pub fn may_lead_to_a_file(text: &str, folders: &[&str]) -> bool {
    let bytes = text.as_bytes();
    let is_after_markdown =
        |at: usize| [".md", ".markdown"].iter().any(|end| ends_with(&text[..at], end));
    // Other scripts have other ways to fold case.
    folders.iter().any(|name| !name.is_ascii())
        || may_have_local_link(text)
        || memchr_iter(b'/', bytes).any(|at| may_be_base(&text[..at], folders))
        || memchr_iter(b'#', bytes).any(is_after_markdown)
}

pub fn may_have_local_link(text: &str) -> bool {
    let bytes = text.as_bytes();
    let is_link_end = |at: usize| match bytes.get(at + 1) {
        Some(b'(') => may_be_local(&text[at + 2..]),
        Some(b':') => may_be_label(&text[..at]) && may_be_local(&text[at + 2..]),
        _ => false,
    };
    let is_attribute = |name: &str| {
        memmem::find_iter(bytes, name).any(|at| may_be_local(&text[at + name.len()..]))
    };
    memchr_iter(b']', bytes).any(is_link_end) || ["href=", "src="].into_iter().any(is_attribute)
}

fn may_be_local(destination: &str) -> bool {
    let destination = destination.trim_start_matches(['"', '\'', ' ']);
    !["https://", "http://", "mailto:"].iter().any(|scheme| destination.starts_with(scheme))
}

/// Whether the last `[` starts a line, as that of a link definition does.
fn may_be_label(before: &str) -> bool {
    let Some(at) = before.rfind(['[', ']']) else { return false };
    let is_marker = |c: char| " \t>-*+.)".contains(c) || c.is_ascii_digit();
    let lead = before[..at].trim_end_matches(is_marker);
    lead.is_empty() || lead.ends_with(['\n', '\r', '\\', '\u{feff}'])
}

/// Whether a path could start with the text before a slash.
fn may_be_base(before: &str, folders: &[&str]) -> bool {
    /// No variable that we know has a longer name.
    const LONGEST_VARIABLE: usize = 64;
    if before.ends_with('.') || folders.iter().any(|folder| ends_with(before, folder)) {
        return true;
    }
    let end = before
        .trim_end_matches(|c: char| !c.is_ascii_alphabetic() && !c.is_whitespace() && c != '/');
    if !["dir", "path", "root", "folder", "directory", "skill"]
        .iter()
        .any(|last| ends_with(end, last))
    {
        return false;
    }
    let word = &before[before.ceil_char_boundary(before.len().saturating_sub(LONGEST_VARIABLE))..];
    word.match_indices(['$', '{', '<', 'S']).any(|(at, _)| base_of_variable(&word[at..]).is_some())
}

fn ends_with(text: &str, end: &str) -> bool {
    text.len() >= end.len()
        && text.as_bytes()[text.len() - end.len()..].eq_ignore_ascii_case(end.as_bytes())
}
