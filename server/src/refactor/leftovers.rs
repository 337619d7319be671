//! Searches every file, scripts included, for doubtful uses of a renamed path, skill or anchor.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use percent_encoding::{percent_decode_str, utf8_percent_encode};
use rayon::prelude::*;

use super::names::is_changelog;
use super::names::{plugin_before, whole_words};
use super::{Change, Leftover, usages};
use crate::document::reference::{decode, encode_link};
use crate::document::{Document, Format};
use crate::spec::fields::SKILL_FILE;
use crate::syntax::markdown::Link;
use crate::syntax::mentions::is_name_character;
use crate::syntax::paths::is_binary_format;
use crate::text::{Edit, Span, paths};
use crate::workspace::files::Extent;
use crate::workspace::{Skill, Workspace};

/// What was renamed, with its old and its new spelling.
pub enum Renamed<'a> {
    Path(&'a Path, &'a Path),
    Name(&'a Skill, &'a str, &'a str),
    /// The path is the file that has the heading. An extracted heading has no new anchor.
    Anchor(&'a Path, &'a str, Option<&'a str>),
}

/// Adds the matches that `change` does not edit to its leftovers, and the edits that it may not make.
pub fn add(workspace: &Workspace, renamed: &[Renamed], change: &mut Change) {
    if !renamed.is_empty() {
        let targets: Vec<&Path> = renamed.iter().map(Renamed::path).collect();
        let files = usages::searched_files(workspace, &targets);
        let found: Vec<Leftover> = files
            .par_iter()
            .flat_map_iter(|file| in_file(workspace, file, renamed, change))
            .collect();
        change.leftovers.extend(found);
    }
    let mut leftovers = std::mem::take(&mut change.leftovers);
    leftovers.retain(|leftover| {
        !change.is_edited(&leftover.document.path, leftover.span)
            && !update_link_label(leftover, renamed, change)
    });
    leftovers
        .sort_by(|a, b| (&a.document.path, a.span.start).cmp(&(&b.document.path, b.span.start)));
    leftovers.dedup_by(|later, first| {
        later.document.path == first.document.path && later.span.start < first.span.end
    });
    for leftover in leftovers.iter_mut().filter(|leftover| is_changelog(&leftover.document.path)) {
        leftover.replacement = None;
    }
    change.leftovers = leftovers;
    change.withhold_protected(workspace);
}

/// Edits the label in `[notes.md](references/notes.md)` if the destination is edited, since the
/// label then surely names the moved file. Returns whether `leftover` is such a label.
fn update_link_label(leftover: &Leftover, renamed: &[Renamed], change: &mut Change) -> bool {
    let Leftover { document, span, .. } = leftover;
    let old_name = span.of(&document.text);
    let new_name = renamed.iter().find_map(|item| match item {
        Renamed::Path(from, to) if paths::file_name(from) == old_name => Some(paths::file_name(to)),
        _ => None,
    });
    let Some(new_name) = new_name.filter(|name| !name.contains(['[', ']'])) else { return false };
    let is_label_of = |link: &Link| {
        let path = link.destination.of(&document.text).split('#').next().unwrap_or_default();
        link.span.covers(*span)
            && span.end <= link.destination.start
            && decode(path).trim_end_matches(SKILL_FILE).trim_end_matches('/').rsplit('/').next()
                == Some(old_name)
            && change.is_edited(&document.path, link.destination)
    };
    let is_label = change.edits.contains_key(&document.path)
        && document.markdown().links.iter().any(is_label_of);
    if is_label && new_name != old_name {
        change.edit(document, [Edit::replace(*span, new_name)]);
    }
    is_label
}

fn in_file(
    workspace: &Workspace,
    file: &Path,
    renamed: &[Renamed],
    change: &Change,
) -> Vec<Leftover> {
    let mut found = Vec::new();
    // A symlink's target is searched under its own path.
    if workspace.is_cancelled()
        || is_binary_format(paths::file_name(file))
        || workspace.is_symlink(file)
    {
        return found;
    }
    let known =
        workspace.buffers.get(file).map(|buffer| &buffer.document).or(change.source(file)).cloned();
    let document = known.unwrap_or_else(|| Arc::new(workspace.files.read(file, Extent::Whole)));
    let may_edit = document.format.is_markdown() && document.unreadable.is_none();
    for item in renamed {
        let (old, new) = item.old_and_new();
        let mut spellings = vec![
            old.into(),
            encode_link(old),
            utf8_percent_encode(old, paths::ENCODED_IN_URI).to_string(),
        ];
        spellings.dedup();
        for (index, spelling) in spellings.iter().enumerate() {
            for span in whole_words(&document.text, spelling)
                .filter(|span| item.matches_at(workspace, &document, *span))
            {
                let replacement = new
                    .filter(|_| may_edit)
                    .map(|new| if index == 0 { new.into() } else { encode_link(new) });
                found.push(Leftover { document: document.clone(), span, replacement });
            }
        }
    }
    if found.is_empty()
        || !renamed
            .iter()
            .any(|item| workspace.is_inside_workspace(file, &item.trusted_folder(workspace)))
    {
        return Vec::new();
    }
    // A match in an excluded file is reported, but never edited.
    if may_edit && workspace.file_context(file).is_none() {
        for leftover in &mut found {
            leftover.replacement = None;
        }
    }
    found
}

impl Renamed<'_> {
    fn path(&self) -> &Path {
        match self {
            Self::Path(path, _) | Self::Anchor(path, ..) => path,
            Self::Name(skill, ..) => &skill.root,
        }
    }

    /// The folder that is trusted when the target lies outside the workspace.
    fn trusted_folder(&self, workspace: &Workspace) -> PathBuf {
        match Skill::at_or_above(workspace, self.path()) {
            Some(skill) => skill.parent().into(),
            None => self.path().into(),
        }
    }

    /// The text to search for, and its replacement if there is one.
    fn old_and_new(&self) -> (&str, Option<&str>) {
        match self {
            Self::Path(from, to) => (
                paths::file_name(from),
                (paths::parent(from) == paths::parent(to)).then(|| paths::file_name(to)),
            ),
            Self::Name(_, old, new) => (old, Some(new)),
            Self::Anchor(_, old, new) => (old, *new),
        }
    }

    fn matches_at(&self, workspace: &Workspace, document: &Document, span: Span) -> bool {
        let (before, after) = (&document.text[..span.start], &document.text[span.end..]);
        // `name` does not match in `name.md`.
        if after.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphanumeric)) {
            return false;
        }
        match self {
            Self::Path(from, _) => is_path(workspace, document, span, from),
            Self::Name(skill, ..) => is_name(workspace, document, span, skill),
            Self::Anchor(file, ..) => {
                let name = paths::file_name(file);
                let file_end =
                    before.strip_suffix('#').filter(|before| before.ends_with(name)).map(str::len);
                file_end.is_some_and(|end| {
                    is_path(workspace, document, Span::new(end - name.len(), end), file)
                })
            }
        }
    }
}

/// Whether `span` is the last name of a path that may lead to `target`.
fn is_path(workspace: &Workspace, document: &Document, span: Span, target: &Path) -> bool {
    let (text, after) = (&document.text, &document.text[span.end..]);
    let is_path_character = |c: char| c.is_alphanumeric() || "._-/%\\".contains(c);
    let lead = &text[text.ceil_char_boundary(span.start.saturating_sub(300))..span.start];
    let written = text
        [span.start - (lead.len() - lead.trim_end_matches(is_path_character).len())..span.end]
        .replace('\\', "/");
    let written = percent_decode_str(&written).decode_utf8_lossy();
    let names: Vec<&str> =
        written.rsplit('/').filter(|name| !matches!(*name, "" | "." | "..")).collect();
    let matching = names
        .iter()
        .zip(target.iter().rev())
        .take_while(|(written, name)| *name == **written)
        .count();

    let owner = Skill::containing(workspace, target).filter(|skill| skill.file != target);
    let is_nearby = owner.as_ref().is_some_and(|skill| skill.contains(&document.path));
    let is_quoted = lead.ends_with(['"', '\'', '/', '\\']) && after.starts_with(['"', '\'']);
    let resembles_target = match &owner {
        Some(_) if is_nearby => {
            span.of(text).contains('.')
                || after.starts_with(['/', '\\'])
                || is_quoted
                || matching > 1
        }
        // From outside, the path must name the skill too.
        Some(skill) => {
            matching > target.strip_prefix(&skill.root).map_or(0, |rest| rest.iter().count())
        }
        None => {
            matching > 1
                || after.strip_prefix('/').is_some_and(|rest| rest.starts_with(SKILL_FILE))
                || is_under_root(workspace, target, &written, after)
        }
    };
    if !resembles_target {
        return false;
    }
    // A path that resolves to another file is no match. A reference that resolves to the target
    // already has an edit, or needs none.
    let root = workspace.root_of(&document.path).unwrap_or(document.folder());
    let bases = paths::ancestors_within(document.folder(), root);
    let mut candidates = bases.map(|base| paths::join(base, written.trim_start_matches('/')));
    match candidates.find(|path| workspace.exists(path)) {
        Some(path) if !workspace.is_same_path(&path, target) => false,
        Some(_) => !is_resolved_reference(workspace, document, span),
        None => true,
    }
}

/// A skill directly under the root has no parent folder to recognise, so its path needs `./` or `/`.
fn is_under_root(workspace: &Workspace, target: &Path, written: &str, after: &str) -> bool {
    workspace.root_of(target) == Some(paths::parent(target))
        && (written.starts_with("./") || after.starts_with('/'))
}

fn is_resolved_reference(workspace: &Workspace, document: &Document, span: Span) -> bool {
    if document.format == Format::Other || document.unreadable.is_some() {
        return false;
    }
    let Some(file) = workspace.file_context(&document.path) else { return false };
    let reference = file.document.reference_at(span.start);
    reference.is_some_and(|reference| file.resolver().resolve(reference).target().is_some())
}

/// Whether `span` may be the skill's name. A hyphenated name seldom means anything else, but a
/// single word counts only if the text around it marks it as a name.
fn is_name(workspace: &Workspace, document: &Document, span: Span, skill: &Skill) -> bool {
    let (text, word) = (&document.text, span.of(&document.text));
    let (before, after) = (&text[..span.start], &text[span.end..]);
    let in_path = before
        .strip_suffix(['/', '\\'])
        .is_some_and(|rest| rest.ends_with(|c: char| c.is_alphanumeric() || "./})".contains(c)));
    if in_path || after.starts_with(['/', '@']) || document.format == Format::Manifest {
        return false;
    }
    let is_between = |open: &str, close: &str| before.ends_with(open) && after.starts_with(close);
    let marks = [' ', '`', '*', '"', '\''];
    let is_called_skill = after.trim_start_matches(marks).starts_with("skill")
        || before.trim_end_matches(marks).trim_end_matches([':', '=']).ends_with("skill");
    let is_call = before.ends_with('/')
        || before.trim_end_matches(['"', '\'']).ends_with("Skill(")
        || plugin_before(text, span).is_some_and(|plugin| skill.is_in_plugin(workspace, plugin));
    let is_marked = if document.format.is_markdown() {
        is_between("`", "`")
            || is_between("[", "]")
            || is_between("**", "**")
            || is_between("| ", " |")
    } else {
        (is_between("\"", "\"") || is_between("'", "'"))
            && !skill.contains(&document.path)
            && text.contains("skill")
    };
    let means_another = || {
        let file = workspace.file_context(&document.path);
        let called = file.and_then(|file| file.skill_named(word, None));
        called.is_some_and(|called| !workspace.is_same_path(&called.file, &skill.file))
    };
    (word.contains('-')
        || is_call
        || is_marked
        || is_called_skill
        || is_among_skills(workspace, text, span))
        && !means_another()
}

/// Whether the word is all of a list's item, an argument of `--skill`, or in a series of skills' names.
fn is_among_skills(workspace: &Workspace, text: &str, span: Span) -> bool {
    const WINDOW: usize = 200;
    let before = text[text.ceil_char_boundary(span.start.saturating_sub(WINDOW))..span.start]
        .rsplit('\n')
        .next()
        .unwrap_or_default();
    let after = text[span.end..text.floor_char_boundary(span.end + WINDOW)]
        .lines()
        .next()
        .unwrap_or_default();
    let is_skill = |word: Option<&str>| {
        word.is_some_and(|word| workspace.skills().with_name(word).next().is_some())
    };
    let is_outside = |c: char| !is_name_character(c);
    let previous = [", ", " or ", " and "].iter().find_map(|gap| before.strip_suffix(gap));
    let next = [", ", " or ", " and "].iter().find_map(|gap| after.strip_prefix(gap));
    (matches!(before.trim(), "-" | "*") && after.trim().is_empty())
        || before.contains("--skill ")
        || is_skill(previous.and_then(|rest| rest.rsplit(is_outside).next()))
        || is_skill(next.and_then(|rest| rest.split(is_outside).next()))
}
