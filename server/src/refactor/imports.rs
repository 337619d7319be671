//! Finds the imports that moving a script breaks. They name no file, so no search for a path does.

use std::path::{Path, PathBuf};

use super::change::Change;
use super::names::whole_words;
use super::rebase::moved;
use crate::document::Document;
use crate::syntax::script::is_script;
use crate::text::Span;
use crate::text::paths;
use crate::workspace::Folder;
use crate::workspace::files::Extent;
use crate::workspace::{Skill, Workspace};

const IMPORT_WORDS: [&str; 6] = ["import", "from", "require", "require_relative", "mod", "use"];

/// A file of such a name is imported by its folder's name.
const ENTRY_STEMS: [&str; 3] = ["index", "__init__", "mod"];

/// Adds to the leftovers each import whose file and module do not move together.
pub fn add_broken(workspace: &Workspace, moves: &[(PathBuf, PathBuf)], change: &mut Change) {
    for (from, _) in moves {
        let Some(skill) = Skill::containing(workspace, from).filter(|skill| skill.file != *from)
        else {
            continue;
        };
        let own_files = workspace.files_of(&skill);
        let (moving, staying): (Vec<_>, Vec<_>) = own_files
            .iter()
            .filter(|file| is_code(file))
            .partition(|file| paths::is_within(file, from));
        if moving.is_empty() {
            continue;
        }
        let mut search = |file: &Path, modules: &[&PathBuf]| {
            if !workspace.is_inside_workspace(file, &skill.root) {
                return;
            }
            let document = workspace.document(file);
            for name in modules.iter().flat_map(|module| module_names(module)) {
                for span in
                    whole_words(&document.text, name).filter(|span| is_import(&document, *span))
                {
                    change.leave(&document, span, None);
                }
            }
        };
        // A script elsewhere, such as a test, must name the skill to import from it.
        let elsewhere =
            workspace.index.checked_folders().flat_map(Folder::file_paths).filter(|file| {
                is_code(file)
                    && !skill.contains(file)
                    && workspace.files.read(file, Extent::Whole).text.contains(skill.folder_name())
            });
        let pages = own_files.iter().filter(|file| paths::is_markdown(file));
        for file in staying.iter().copied().chain(pages).cloned().chain(elsewhere) {
            search(&file, &[from]);
        }
        for file in moving
            .into_iter()
            .filter(|file| paths::parent(file) != paths::parent(&moved(workspace, file, moves)))
        {
            search(file, &staying);
        }
    }
}

fn is_code(file: &Path) -> bool {
    is_script(paths::file_name(paths::parent(file)), paths::file_name(file))
}

fn module_names(module: &Path) -> impl Iterator<Item = &str> {
    let stem = paths::split_extension(paths::file_name(module)).0;
    [stem]
        .into_iter()
        .chain(ENTRY_STEMS.contains(&stem).then(|| paths::file_name(paths::parent(module))))
}

fn is_import(document: &Document, name: Span) -> bool {
    let line = document.line_at(name.start).of(&document.text).trim();
    if document.format.is_markdown() {
        return line.contains(" -m ")
            || (line.contains("import ") && document.markdown().region_at(name.start).is_some());
    }
    // A formatter puts each name of a long import on a line of its own.
    line.strip_suffix(',') == Some(name.of(&document.text))
        || IMPORT_WORDS.iter().any(|word| whole_words(line, word).next().is_some())
}
