//! The folders that the config's `skills-folder` stands for.

use std::path::{Path, PathBuf};

use super::Workspace;
use super::files::SKIPPED_FOLDERS;
use super::settings::Settings;
use crate::config::DEFAULT_SKILLS_FOLDER;
use crate::config::globs::glob;
use crate::spec::fields::SKILL_FILE;
use crate::text::paths;

/// How many folders a `**` may stand for.
const MAX_WILDCARD_DEPTH: usize = 6;

impl Workspace {
    /// The skills folders of `root`. One that is named without a wildcard need not exist.
    pub fn skills_folders(&self, root: &Path) -> Vec<PathBuf> {
        let settings = Settings::load(self, &root.join(DEFAULT_SKILLS_FOLDER), None);
        let (written, wildcards) = (settings.skills_folder(), ['*', '?', '[', '{']);
        let literal = paths::join(root, written);
        let Some(pattern) =
            glob(written).ok().filter(|_| written.contains(wildcards) && !self.is_folder(&literal))
        else {
            return vec![literal];
        };
        let (fixed, rest) = written.split_at(
            written[..written.find(wildcards).unwrap_or(0)].rfind('/').map_or(0, |slash| slash + 1),
        );
        let depth =
            rest.split('/').count() + if rest.contains("**") { MAX_WILDCARD_DEPTH } else { 0 };

        let (matcher, mut found) = (pattern.compile_matcher(), Vec::new());
        let mut level = vec![paths::join(root, fixed)];
        for _ in 0..depth {
            level = level.iter().flat_map(|folder| self.grouping_folders(folder, rest)).collect();
            found.extend(
                level
                    .iter()
                    .filter(|folder| matcher.is_match(paths::relative(root, folder)))
                    .cloned(),
            );
        }
        found
    }

    /// The subfolders that are no skills. A hidden one must be named in `pattern`.
    fn grouping_folders(&self, folder: &Path, pattern: &str) -> Vec<PathBuf> {
        let listing = self.files.listing(folder).unwrap_or_default();
        let entries = listing.entries().iter().filter(|entry| {
            entry.item.is_folder
                && !entry.item.is_symlink
                && !SKIPPED_FOLDERS.contains(&entry.name.as_str())
                && (!entry.name.starts_with('.') || pattern.contains(&entry.name))
        });
        entries
            .map(|entry| folder.join(&entry.name))
            .filter(|path| !self.is_file(&path.join(SKILL_FILE)))
            .collect()
    }
}
