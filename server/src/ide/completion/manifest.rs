//! The paths in a plugin or marketplace manifest.

use super::paths::{self, PathSyntax};
use super::{Completion, Kind, json};
use crate::document::reference::Base;
use crate::spec::manifests::OTHER_PATH_KEYS;
use crate::workspace::FileContext;

pub fn complete(file: &FileContext, offset: usize) -> Vec<Completion> {
    let Some((keys, typed)) = json::value_at(file.text(), offset) else { return Vec::new() };
    let takes_files = match keys[..] {
        ["skills"] | ["plugins", "skills" | "source"] | ["plugins", "source", "path"] => false,
        [key] | ["plugins", key] if OTHER_PATH_KEYS.contains(&key) => true,
        _ => return Vec::new(),
    };
    let listed = file.document.manifest().paths().find(|path| path.span.has_cursor(offset));
    // Without the rest of a marketplace entry, its plugin's folder is not known.
    let Some(base) =
        listed.map(|path| path.base).or((keys.len() == 1 || keys[1..] == ["source"]).then_some(0))
    else {
        return Vec::new();
    };
    let mut completions = paths::entries(file, Base::Listed(base), typed, PathSyntax::Plain);
    completions.retain(|candidate| {
        (takes_files || candidate.kind == Kind::Folder) && !candidate.text.contains(['"', '\\'])
    });
    if typed.is_empty() {
        for completion in &mut completions {
            completion.text.insert_str(0, "./");
        }
    }
    completions
}
