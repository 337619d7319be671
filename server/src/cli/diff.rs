//! A `Change` as a patch that `git apply` takes.

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use clap::builder::styling::{AnsiColor, Style};
use similar::TextDiff;

use super::project::Project;
use super::{Result, output};
use crate::refactor::Change;
use crate::text::words::printable;
use crate::text::{apply_edits, paths};

/// A pipe gets the exact text. A terminal gets colours, with control characters escaped.
pub fn print(patch: &str) -> Result<()> {
    if !output::has_color() && !std::io::stdout().is_terminal() {
        return output::print_exact(patch);
    }
    output::print_styled(&patch.split_inclusive('\n').map(styled).collect::<String>())
}

/// Paths in the patch are relative to `base`.
pub fn patch(project: &Project, change: &Change, base: &Path) -> Result<String> {
    // By each file's path: its new path, and its old and new text if it is edited.
    let mut files: BTreeMap<PathBuf, (PathBuf, _)> = BTreeMap::new();
    for (document, edits) in change.ordered_edits()? {
        let texts = (&*document.text, apply_edits(&document.text, &edits));
        // To git, a symlink's text is its target's path, so the patch must name the target.
        let target =
            project.workspace.resolve_symlink(&document.path).and_then(|link| link.in_workspace);
        let path = target.unwrap_or_else(|| document.path.clone());
        files.insert(path.clone(), (path, Some(texts)));
    }
    let link_texts: Vec<_> =
        change.relinked.iter().map(|link| (link, link.old_target.to_string_lossy())).collect();
    for (link, old) in &link_texts {
        let texts = (&**old, link.target.to_string_lossy().into_owned());
        files.insert(link.old_path.clone(), (link.old_path.clone(), Some(texts)));
    }
    let mut renamed: Vec<_> = change.renamed.iter().collect();
    renamed.sort_by(|a, b| b.cmp(a));
    for (from, to) in renamed {
        for file in files_at(project, from) {
            let (path, _) = files.entry(file.clone()).or_insert((file, None));
            *path = paths::after_move(path, from, to);
        }
    }
    let name = |side: &str, path: &Path| quoted(&format!("{side}{}", paths::relative(base, path)));
    let mut patch = String::new();
    for (from, (to, texts)) in &files {
        // Once a patch has one `diff --git` header, git requires the header for every file.
        if change.has_file_operations() {
            patch += &format!("diff --git {} {}\n", name("a/", from), name("b/", to));
        }
        if from != to {
            patch += &format!("rename from {}\nrename to {}\n", name("", from), name("", to));
        }
        if let Some((old, new)) = texts {
            patch += &hunks(old, new, &name("a/", from), &name("b/", to));
        }
    }
    for (from, to) in &change.copied {
        patch += &format!("diff --git {} {}\n", name("a/", from), name("b/", to));
        patch += &format!("copy from {}\ncopy to {}\n", name("", from), name("", to));
    }
    for (path, text) in &change.created {
        patch += &format!(
            "diff --git {} {}\nnew file mode 100644\n",
            name("a/", path),
            name("b/", path)
        );
        patch += &hunks("", text, "/dev/null", &name("b/", path));
    }
    Ok(patch)
}

/// Splits lines itself: git ends a line only at a line feed, and `similar` at a carriage return
/// too.
fn hunks(old: &str, new: &str, from: &str, to: &str) -> String {
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let mut text = String::new();
    for hunk in TextDiff::from_slices(&old, &new).unified_diff().iter_hunks() {
        if text.is_empty() {
            text = format!("--- {from}\n+++ {to}\n");
        }
        text += &format!("{}\n", hunk.header());
        for line in hunk.iter_changes() {
            text += &format!("{}{}", line.tag(), line.value());
            if !text.ends_with('\n') {
                text += "\n\\ No newline at end of file\n";
            }
        }
    }
    text
}

/// `path` itself, or every file under it if it is a folder. A symlink counts as a file.
fn files_at(project: &Project, path: &Path) -> Vec<PathBuf> {
    let files = &project.workspace.files;
    let is_folder = files.probe(path).is_some_and(|item| item.is_folder && !item.is_symlink);
    match files.listing(path).filter(|_| is_folder) {
        Some(listing) => listing
            .all_entries()
            .flat_map(|(name, _)| files_at(project, &path.join(name)))
            .collect(),
        None => vec![path.into()],
    }
}

/// Quotes a name with a control character, a quote or a backslash, as git does.
fn quoted(name: &str) -> String {
    let is_special = |character: char| character.is_ascii_control() || "\"\\".contains(character);
    if !name.contains(is_special) {
        return name.into();
    }
    let escape = |character: char| {
        if is_special(character) { format!("\\{:03o}", character as u8) } else { character.into() }
    };
    format!("\"{}\"", name.chars().map(escape).collect::<String>())
}

fn styled(line: &str) -> String {
    let content = line.trim_end_matches(['\r', '\n']);
    let style = match line.chars().next() {
        Some('+') => AnsiColor::Green.on_default(),
        Some('-') => AnsiColor::Red.on_default(),
        _ => Style::new(),
    };
    let escaped = content.split('\t').map(printable).collect::<Vec<_>>().join("\t");
    format!("{style}{escaped}{style:#}{}", &line[content.len()..])
}
