//! All that git ignores in one skill, for `pack`. The index obeys only `.gitignore` files, so that
//! everyone's `check` gives the same result.

use std::path::{Path, PathBuf};

use ignore::gitignore::Gitignore;

use super::inherited::{GITIGNORE, common_git_folder, compile_lines};
use super::{Index, ScanPlan, Workspace};
use crate::syntax::frontmatter::text_start;
use crate::text::paths;

/// What git's config files say about ignoring.
#[derive(Default)]
pub struct IgnoreSettings {
    /// `core.excludesFile`.
    pub excludes_files: Vec<PathBuf>,
    /// `core.ignoreCase`.
    pub ignores_case: bool,
}

pub struct GitIgnores<'a> {
    workspace: &'a Workspace,
    root: &'a Path,
    index: Index,
    /// In order of precedence.
    rules: Vec<Gitignore>,
}

impl<'a> GitIgnores<'a> {
    /// `root` is the skill's canonical folder.
    pub fn of(workspace: &'a Workspace, root: &'a Path, settings: IgnoreSettings) -> Self {
        let plan = ScanPlan { checked: vec![root.to_path_buf()], ..ScanPlan::default() };
        let (index, repository) = (Index::build(workspace, &plan), workspace.git_root(root));
        let above = root.ancestors().skip(1).filter(|folder| match repository {
            Some(repository) => paths::is_within(folder, repository),
            None => workspace.root_of(folder).is_some(),
        });
        let mut folders: Vec<&Path> =
            index.checked_folders().map(|folder| &*folder.path).chain(above).collect();
        folders.sort_by(|a, b| b.cmp(a));
        let mut files: Vec<(PathBuf, &Path)> =
            folders.into_iter().map(|folder| (folder.join(GITIGNORE), folder)).collect();
        if let Some(repository) = repository {
            files.push((
                common_git_folder(workspace, repository).join("info").join("exclude"),
                repository,
            ));
        }
        files.extend(
            settings.excludes_files.into_iter().map(|file| (file, repository.unwrap_or(root))),
        );

        let compile = |(file, base): (PathBuf, &Path)| {
            // A skill that is named is packed even if git ignores it as a whole.
            let spares_root = |line: &&str| {
                let pattern = compile_lines(base, [*line], settings.ignores_case);
                let mut path = paths::ancestors_within(root, base).filter(|folder| *folder != base);
                !path.any(|folder| pattern.matched(folder, true).is_ignore())
            };
            let text = &workspace.files.document(&file).text;
            compile_lines(
                base,
                text[text_start(text)..].lines().filter(spares_root),
                settings.ignores_case,
            )
        };
        let rules = files.into_iter().map(compile).filter(|rules| !rules.is_empty()).collect();
        Self { workspace, root, index, rules }
    }

    pub fn ignore(&self, path: &Path, is_folder: bool) -> bool {
        let is_matched = |part: &Path| {
            let applying = self
                .rules
                .iter()
                .filter(|rules| paths::is_within(paths::parent(part), rules.path()));
            let mut verdicts = applying.map(|rules| rules.matched(part, is_folder || part != path));
            verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
        };
        let is_tracked = || {
            let folder = path.ancestors().skip(1).find_map(|folder| self.index.folder(folder));
            folder.is_some_and(|folder| folder.rules.tracks(self.workspace, path))
        };
        path.ancestors().take_while(|part| *part != self.root).any(is_matched) && !is_tracked()
    }
}
