//! All that git ignores, for `pack` and refactorings. The index obeys only `.gitignore` files, so that
//! everyone's `check` gives the same result.

use std::path::{Path, PathBuf};

use ignore::gitignore::Gitignore;

use super::inherited::{GITIGNORE, common_git_folder, compile_lines};
use super::{Index, ScanPlan, Workspace};
use crate::spec::fields::SKILL_FILE;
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
    rules: Vec<Gitignore>,
}

impl<'a> GitIgnores<'a> {
    /// `root` is a skill's canonical folder. The skill itself never counts as ignored.
    pub fn of(workspace: &'a Workspace, root: &'a Path) -> Self {
        let index = Index::build(
            workspace,
            &ScanPlan { checked: vec![root.into()], ..ScanPlan::default() },
        );
        let inner: Vec<&Path> = index.checked_folders().map(|folder| &*folder.path).collect();
        let (file, any) = (root.join(SKILL_FILE), root.join("any"));
        let mut rules = read_rules(workspace, root, &inner, |_| true);
        let is_tracked =
            index.folder(root).is_some_and(|folder| folder.rules.tracks(workspace, &file));
        if !is_tracked && matches_below(&rules, workspace.repository_root(root), &file, false) {
            // A pattern such as `*` would leave nothing to pack.
            let matches_all = |pattern: &Gitignore| {
                [&file, &any].iter().all(|path| pattern.matched(path, false).is_ignore())
            };
            rules = read_rules(workspace, root, &inner, |pattern| !matches_all(pattern));
        }
        Self { workspace, root, index, rules }
    }

    pub fn ignore(&self, path: &Path, is_folder: bool) -> bool {
        let is_tracked = || {
            let folder = path.ancestors().skip(1).find_map(|folder| self.index.folder(folder));
            folder.is_some_and(|folder| folder.rules.tracks(self.workspace, path))
        };
        matches_below(&self.rules, self.root, path, is_folder) && !is_tracked()
    }
}

impl Workspace {
    /// Whether git would ignore a new file or folder at `path`.
    pub fn would_be_ignored(&self, path: &Path, is_folder: bool) -> bool {
        let folder = paths::parent(path);
        matches_below(
            &read_rules(self, folder, &[folder], |_| true),
            self.repository_root(folder),
            path,
            is_folder,
        )
    }
}

/// The rules of `inner`, of the folders above `root` and of git's settings, in order of precedence.
fn read_rules(
    workspace: &Workspace,
    root: &Path,
    inner: &[&Path],
    keeps: impl Fn(&Gitignore) -> bool,
) -> Vec<Gitignore> {
    let (settings, repository) =
        ((workspace.ignore_settings)(workspace, root), workspace.git_root(root));
    let above = root.ancestors().skip(1).filter(|folder| match repository {
        Some(repository) => paths::is_within(folder, repository),
        None => workspace.root_of(folder).is_some(),
    });
    let mut folders: Vec<&Path> = inner.iter().copied().chain(above).collect();
    folders.sort_by(|a, b| b.cmp(a));
    let mut files: Vec<(PathBuf, &Path)> =
        folders.into_iter().map(|folder| (folder.join(GITIGNORE), folder)).collect();
    if let Some(repository) = repository {
        files.push((
            common_git_folder(workspace, repository).join("info").join("exclude"),
            repository,
        ));
    }
    files
        .extend(settings.excludes_files.into_iter().map(|file| (file, repository.unwrap_or(root))));
    let compile = |(file, base): (PathBuf, &Path)| {
        let is_kept = |line: &&str| {
            !paths::is_within(root, base)
                || keeps(&compile_lines(base, [*line], settings.ignores_case))
        };
        let text = &workspace.files.document(&file).text;
        compile_lines(base, text[text_start(text)..].lines().filter(is_kept), settings.ignores_case)
    };
    files.into_iter().map(compile).filter(|rules| !rules.is_empty()).collect()
}

/// Whether the rules ignore `path`, or a folder between it and `top`.
fn matches_below(rules: &[Gitignore], top: &Path, path: &Path, is_folder: bool) -> bool {
    path.ancestors().take_while(|part| *part != top).any(|part| {
        let applying =
            rules.iter().filter(|rules| paths::is_within(paths::parent(part), rules.path()));
        let mut verdicts = applying.map(|rules| rules.matched(part, is_folder || part != path));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    })
}
