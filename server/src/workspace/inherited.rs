//! The rules that a folder's descendants inherit: its repository, ignore files and config file.

use std::hash::{BuildHasher, Hash};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxBuildHasher;

use super::Workspace;
use super::settings::Settings;
use crate::config::CONFIG_FILE;
use crate::document::Document;
use crate::spec::fields::SKILL_FILE;
use crate::syntax::frontmatter::text_start;
use crate::text::paths;

pub(super) const GITIGNORE: &str = ".gitignore";

#[derive(Clone, Debug, Default)]
pub struct InheritedRules {
    repository: Option<Arc<Path>>,
    /// The innermost last.
    ignore_files: Vec<Arc<Gitignore>>,
    /// The folder itself is ignored, and so is all in it that git does not track.
    pub(super) ignores_all: bool,
    config: Option<Arc<Document>>,
    /// Under `--isolated`, a skill's own `.gitignore` must not hide its files from the check.
    is_in_isolated_skill: bool,
    /// A hash of the other fields.
    pub fingerprint: u64,
}

impl InheritedRules {
    /// The rules inside `folder`, given these rules of its parent. `has` tests for an entry.
    pub fn enter(&self, workspace: &Workspace, folder: &Path, has: impl Fn(&str) -> bool) -> Self {
        let mut inner = self.clone();
        if has(".git") {
            inner = inner.without_ignores();
            inner.repository = Some(folder.into());
            inner.mix(("repository", folder));
        } else if !self.ignores_all && self.is_matched_by_ignore_file(folder, true) {
            inner.ignores_all = true;
            inner.mix("ignored");
        }
        let is_isolated = workspace.options.selection.is_isolated;
        inner.is_in_isolated_skill |= is_isolated && has(SKILL_FILE);
        // Outside a repository, as in a downloaded copy of one, the workspace root counts as one.
        if has(GITIGNORE)
            && !inner.is_in_isolated_skill
            && (inner.repository.is_some() || workspace.root_of(folder).is_some())
        {
            let file = workspace.files.document(&folder.join(GITIGNORE));
            inner.ignore_files.push(Arc::new(compile(&file)));
            inner.mix((folder, &file.text));
        }
        let named = workspace.options.config_file.as_ref();
        let config = match named {
            Some(named) => self.config.is_none().then(|| named.clone()),
            None => (has(CONFIG_FILE) && !is_isolated).then(|| folder.join(CONFIG_FILE)),
        };
        if let Some(config) = config.map(|path| workspace.document(&path)) {
            inner.mix((&config.path, &config.config().config.exclude));
            inner.config = Some(config);
        }
        inner
    }

    /// For a folder that is walked whatever the rules above it say.
    pub fn without_ignores(&self) -> Self {
        let mut inner = Self { ignore_files: Vec::new(), ignores_all: false, ..self.clone() };
        inner.mix("named");
        inner
    }

    /// Whether `folder` is another worktree of this repository, which repeats all of its skills.
    pub(super) fn has_worktree_at(&self, workspace: &Workspace, folder: &Path) -> bool {
        let common = |repository| common_git_folder(workspace, repository);
        self.repository
            .as_ref()
            .is_some_and(|own| workspace.is_same_path(&common(own), &common(folder)))
    }

    pub fn is_in_repository(&self) -> bool {
        self.repository.is_some()
    }

    pub fn config_file(&self) -> Option<&Path> {
        Some(&self.config.as_ref()?.path)
    }

    /// Whether git ignores this entry of the folder.
    pub fn ignores(&self, workspace: &Workspace, path: &Path, is_folder: bool) -> bool {
        self.matches_ignore_rule(path, is_folder) && !self.tracks(workspace, path)
    }

    pub(super) fn matches_ignore_rule(&self, path: &Path, is_folder: bool) -> bool {
        self.ignores_all || self.is_matched_by_ignore_file(path, is_folder)
    }

    pub fn has_ignore_rules(&self) -> bool {
        self.ignores_all || !self.ignore_files.is_empty()
    }

    /// Whether the config's `exclude` matches, or that of the command line.
    pub fn excludes(&self, workspace: &Workspace, path: &Path) -> bool {
        (self.config.is_some() || !workspace.options.selection.exclude.is_empty())
            && Settings::of_config(workspace, self.config.clone(), path).excludes(path)
    }

    fn is_matched_by_ignore_file(&self, path: &Path, is_folder: bool) -> bool {
        let mut verdicts = self.ignore_files.iter().rev().map(|file| file.matched(path, is_folder));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }

    pub(super) fn tracks(&self, workspace: &Workspace, path: &Path) -> bool {
        let Some(repository) = &self.repository else { return false };
        let (git, path) = (git_folder(workspace, repository), paths::relative(repository, path));
        let own = workspace.files.tracked(&git.join("index"));
        let shared = own.shared_index.as_ref().map(|name| workspace.files.tracked(&git.join(name)));
        own.includes(&path) || shared.is_some_and(|shared| shared.includes(&path))
    }

    fn mix(&mut self, part: impl Hash) {
        self.fingerprint = FxBuildHasher.hash_one((self.fingerprint, part));
    }
}

/// Whether an ignore file with one of `names`, in `root` or below, matches `file`.
pub fn is_ignored_below(workspace: &Workspace, root: &Path, file: &Path, names: &[&str]) -> bool {
    for folder in file.ancestors().skip(1).take_while(|folder| paths::is_within(folder, root)) {
        for rules in
            names.iter().map(|name| folder.join(name)).filter(|path| workspace.is_file(path))
        {
            let verdict = compile(&workspace.document(&rules))
                .matched_path_or_any_parents(file, false)
                .map(|_| ());
            if !verdict.is_none() {
                return verdict.is_ignore();
            }
        }
    }
    false
}

fn compile(file: &Document) -> Gitignore {
    compile_lines(file.folder(), file.text[text_start(&file.text)..].lines(), false)
}

pub(super) fn compile_lines<'a>(
    base: &Path,
    lines: impl IntoIterator<Item = &'a str>,
    ignores_case: bool,
) -> Gitignore {
    let mut builder = GitignoreBuilder::new(base);
    let _ = builder.case_insensitive(ignores_case);
    for line in lines {
        // Git, too, passes over a pattern that it cannot read.
        let _ = builder.add_line(None, &with_literal_braces(line));
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

/// The library reads `{a,b}` as a choice, and git does not.
fn with_literal_braces(pattern: &str) -> String {
    let mut escaped = String::new();
    for character in pattern.chars() {
        if matches!(character, '{' | '}') && !escaped.ends_with('\\') {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// In a worktree or a submodule, `.git` is a file that names the folder.
pub fn git_folder(workspace: &Workspace, repository: &Path) -> PathBuf {
    let own = repository.join(".git");
    if workspace.is_file(&own)
        && let Some(named) = workspace.files.document(&own).text.strip_prefix("gitdir:")
    {
        return paths::join(repository, named.trim());
    }
    own
}

/// The git folder that all worktrees of a repository share.
pub fn common_git_folder(workspace: &Workspace, repository: &Path) -> PathBuf {
    let own = git_folder(workspace, repository);
    paths::join(&own, workspace.files.document(&own.join("commondir")).text.trim())
}
