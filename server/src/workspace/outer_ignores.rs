//! Ignore rules that the index leaves out but `pack` must obey: git's exclude files, and the
//! `.gitignore` files above a folder that git ignores as a whole.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::Gitignore;

use super::inherited::{GITIGNORE, compile_lines, git_folder};
use super::{Folder, Workspace};
use crate::syntax::frontmatter::text_start;
use crate::text::paths;

/// The lowest precedence first.
pub struct OuterIgnores(Vec<Arc<Gitignore>>);

impl OuterIgnores {
    /// `global` is the user's file for all repositories.
    pub fn of(workspace: &Workspace, root: &Path, global: Option<PathBuf>) -> Self {
        let repository = workspace.git_root(root);
        let mut rules = Vec::new();
        for folder in root.ancestors().skip(1) {
            let counts = match repository {
                Some(repository) => paths::is_within(folder, repository),
                None => workspace.root_of(folder).is_some(),
            };
            if counts {
                rules.push(read(workspace, &folder.join(GITIGNORE), folder, root));
            }
        }
        if let Some(repository) = repository {
            // A worktree names the folder that it shares with the main one.
            let own = git_folder(workspace, repository);
            let shared = workspace.files.document(&own.join("commondir"));
            let exclude = paths::join(&own, shared.text.trim()).join("info").join("exclude");
            for file in [exclude].into_iter().chain(global) {
                rules.push(read(workspace, &file, repository, root));
            }
        }
        rules.reverse();
        Self(rules)
    }

    /// Whether these rules, or the stronger ones of `parent`, ignore an entry of that folder.
    pub fn ignore(
        &self,
        workspace: &Workspace,
        parent: &Folder,
        path: &Path,
        is_folder: bool,
    ) -> bool {
        parent.rules.over(&self.0).ignores(workspace, path, is_folder)
    }
}

/// The patterns of `file`, without those that match `root` or a folder between it and `base`.
fn read(workspace: &Workspace, file: &Path, base: &Path, root: &Path) -> Arc<Gitignore> {
    let spares_root = |line: &&str| {
        let pattern = compile_lines(base, [*line]);
        let mut path = root.ancestors().take_while(|folder| *folder != base);
        !path.any(|folder| pattern.matched(folder, true).is_ignore())
    };
    let text = &workspace.files.document(file).text;
    Arc::new(compile_lines(base, text[text_start(text)..].lines().filter(spares_root)))
}
