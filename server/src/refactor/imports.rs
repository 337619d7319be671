//! Finds the imports that moving a script breaks. They name no file, so no search for a path does.

use std::path::{Path, PathBuf};

use super::change::Change;
use super::names::whole_words;
use super::rebase::moved;
use crate::syntax::script::is_script;
use crate::text::paths;
use crate::workspace::{Skill, Workspace};

const IMPORT_WORDS: [&str; 6] = ["import", "from", "require", "require_relative", "mod", "use"];

/// Adds to the leftovers each import, within a skill, whose script and module do not move together.
pub fn add_broken(workspace: &Workspace, moves: &[(PathBuf, PathBuf)], change: &mut Change) {
    for (from, _) in moves {
        let Some(skill) = Skill::containing(workspace, from).filter(|skill| skill.file != *from)
        else {
            continue;
        };
        let mut scripts = workspace.files_of(&skill);
        scripts.retain(|file| {
            is_script(paths::file_name(paths::parent(file)), paths::file_name(file))
        });
        let is_moved = |path: &Path| paths::is_within(path, from);
        let is_module = workspace.is_folder(from) || scripts.contains(from);
        for script in
            scripts.iter().filter(|script| workspace.is_inside_workspace(script, &skill.root))
        {
            let modules: Vec<&PathBuf> = match is_moved(script) {
                true if paths::parent(script)
                    == paths::parent(&moved(workspace, script, moves)) =>
                {
                    continue;
                }
                true => scripts.iter().filter(|other| !is_moved(other)).collect(),
                false => is_module.then_some(from).into_iter().collect(),
            };
            let document = workspace.document(script);
            for module in modules {
                for span in
                    whole_words(&document.text, paths::split_extension(paths::file_name(module)).0)
                {
                    let line = document.line_at(span.start).of(&document.text);
                    if IMPORT_WORDS.iter().any(|word| whole_words(line, word).next().is_some()) {
                        change.leave(&document, span, None);
                    }
                }
            }
        }
    }
}
