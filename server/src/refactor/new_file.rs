//! Chooses a path for a new file in one of a skill's folders.

use std::path::PathBuf;

use super::Result;
use crate::spec::fields::SKILL_FILE;
use crate::text::paths;
use crate::workspace::FileContext;

/// A path that no file or buffer has and that is not `taken`, in any letter case.
pub fn free_path(
    file: &FileContext,
    folder_name: &str,
    stem: &str,
    extension: &str,
    taken: &[PathBuf],
) -> Result<PathBuf> {
    let workspace = &file.workspace;
    let folder = paths::join(file.fallback_root(), folder_name);
    if workspace.is_file(&folder) || !file.is_inside_workspace(&folder) {
        return Err(format!("`{folder_name}` is not a folder inside the workspace."));
    }
    let listing = workspace.files.listing(&folder).unwrap_or_default();
    let names = (1..).map(|number| {
        if number == 1 {
            format!("{stem}{extension}")
        } else {
            format!("{stem}-{number}{extension}")
        }
    });
    // Where case is ignored, `skill.md` would make the folder a skill.
    let is_free = |path: &PathBuf| {
        let name = paths::file_name(path);
        listing.find(name).is_none()
            && workspace.is_free(path)
            && !taken.iter().any(|other| other.as_os_str().eq_ignore_ascii_case(path))
            && !name.eq_ignore_ascii_case(SKILL_FILE)
    };
    names.map(|name| folder.join(name)).find(is_free).ok_or_else(|| "There is no free name.".into())
}
