//! Rewrites one reference so that it keeps its target after files have moved.

use std::path::{Path, PathBuf};

use crate::document::reference::{Base, Form, Reference};
use crate::syntax::paths::{has_known_extension, has_placeholder};
use crate::text::{Edit, paths};
use crate::workspace::Workspace;
use crate::workspace::resolve::Resolver;
use crate::workspace::{FileContext, Skill};

pub struct Rebase<'a, 's> {
    from: &'a FileContext<'s>,
    resolver: Resolver<'a>,
    /// The path of the referring file after the change.
    new_path: PathBuf,
    moves: &'a [(PathBuf, PathBuf)],
}

impl<'a, 's> Rebase<'a, 's> {
    pub fn new(
        from: &'a FileContext<'s>,
        new_path: PathBuf,
        moves: &'a [(PathBuf, PathBuf)],
    ) -> Self {
        Self { from, resolver: from.resolver(), new_path, moves }
    }

    /// `None` if the reference can stay as it is.
    pub fn edit(&self, reference: &Reference) -> Option<Edit> {
        let written =
            Some(reference.decoded(self.from.text())).filter(|written| !written.is_empty())?;
        let (base, target) = self.locate(reference, &written)?;
        let new_target = self.moved(&target);
        let mut new_base = self.new_base(reference, base);
        if new_target == target && new_base == base && self.new_path == self.from.document.path {
            return None;
        }
        let new_folder = paths::parent(&self.new_path);
        let is_shadowed = |path: &str| {
            let nearer = paths::join(new_folder, path);
            reference.base == Base::Relative
                && nearer != new_target
                && self.from.workspace.exists(&nearer)
                && self.moved(&nearer) == nearer
        };
        // Leave a miscased path as it is: fixing its case is not part of the move.
        let is_unchanged = paths::join(&new_base, &written) == new_target
            || paths::relative(&new_base, &new_target) == paths::relative(base, &target);
        if is_unchanged && !is_shadowed(&written) {
            return None;
        }
        if is_shadowed(&paths::relative(&new_base, &new_target)) {
            new_base = new_folder.to_path_buf();
        }
        let path = paths::relative(&new_base, &new_target);
        if path.starts_with("..")
            && matches!(reference.base, Base::Listed(1..))
            && self.is_source(reference)
        {
            // Only a bare name starts from `pluginRoot`.
            let root = self.moved(&self.from.document.manifest().bases[0]);
            return Some(Edit::replace(
                reference.path,
                format!("./{}", paths::relative(&root, &new_target)),
            ));
        }
        Some(self.spell(reference, &written, path))
    }

    /// Whether the edited path would leave its plugin. Clients do not follow such a path.
    pub fn leaves_plugin(&self, reference: &Reference, edit: &Edit) -> bool {
        matches!(reference.base, Base::Plugin | Base::Listed(_))
            && edit.text.starts_with("..")
            && !reference.path.of(self.from.text()).starts_with("..")
    }

    fn is_source(&self, reference: &Reference) -> bool {
        let mut plugins = self.from.document.manifest().plugins.iter();
        plugins.any(|plugin| {
            plugin.source.as_ref().is_some_and(|source| source.span == reference.path)
        })
    }

    /// The base and the target. A link, a pattern or a `../` path is rewritten even if its target
    /// does not exist.
    fn locate(&self, reference: &Reference, written: &str) -> Option<(&'a Path, PathBuf)> {
        if let Some(target) = self.resolver.resolve(reference).target() {
            // A path that resolves only from an ancestor, to a file outside every skill, refers to
            // the user's project.
            let is_nearby = self.resolver.bases(reference.base).any(|base| base == target.base);
            let should_follow =
                is_nearby || Skill::at_or_above(self.from.workspace, &target.path).is_some();
            return should_follow.then(|| (target.base, target.path.clone()));
        }
        let first = written
            .trim_start_matches("./")
            .split('/')
            .next()
            .filter(|first| !has_placeholder(first))?;
        let mut bases = self.resolver.bases(reference.base);
        let base = match reference.form {
            Form::Link(_) if has_known_extension(written) || written.contains('/') => {
                bases.next()?
            }
            _ if first == ".." => bases.next()?,
            _ if reference.is_pattern || reference.form == Form::Field => {
                bases.find(|base| self.from.workspace.is_folder(&paths::join(base, first)))?
            }
            _ => return None,
        };
        Some((base, paths::join(base, written)))
    }

    fn moved(&self, path: &Path) -> PathBuf {
        moved(self.from.workspace, path, self.moves)
    }

    fn new_base(&self, reference: &Reference, base: &Path) -> PathBuf {
        let (folder, root) = (self.from.document.folder(), self.from.fallback_root());
        let has_left_skill = !paths::is_within(&self.new_path, &self.moved(root));
        let follows_document = match reference.base {
            Base::Relative if base == folder => {
                reference.is_link() || folder != root || has_left_skill
            }
            Base::Relative => base == root && has_left_skill,
            _ => false,
        };
        if follows_document {
            paths::parent(&self.new_path).to_path_buf()
        } else {
            self.moved(base)
        }
    }

    fn spell(&self, reference: &Reference, written: &str, path: String) -> Edit {
        let prefix = if written.starts_with("./") && !path.starts_with("..") && path != "." {
            "./"
        } else {
            ""
        };
        let suffix = if written.ends_with('/') { "/" } else { "" };
        respell(self.from.text(), reference, &format!("{prefix}{path}{suffix}"))
    }
}

/// Replaces the reference's path with `path`, adding quotes or encoding if `path` has a space.
pub fn respell(text: &str, reference: &Reference, path: &str) -> Edit {
    let is_delimited = text[..reference.span.start].ends_with(['"', '\'', '`']);
    let delimiter = match reference.form {
        _ if !path.contains(' ') || is_delimited => "",
        Form::Prose => "`",
        Form::Command | Form::ShellBlock | Form::OtherBlock => "\"",
        Form::Link(_) | Form::Code | Form::Field | Form::ToolPattern | Form::Hook => "",
    };
    let (variable, fragment) = (
        &text[reference.span.start..reference.path.start],
        &text[reference.path.end..reference.span.end],
    );
    match delimiter {
        "" => Edit::replace(reference.path, reference.encode(text, path)),
        _ => {
            Edit::replace(reference.span, [delimiter, variable, path, fragment, delimiter].concat())
        }
    }
}

/// Where `path` will be after the moves. A path through a symlink keeps going through it if
/// possible.
pub fn moved(workspace: &Workspace, path: &Path, moves: &[(PathBuf, PathBuf)]) -> PathBuf {
    let applying = moves.iter().filter(|(from, _)| paths::is_within(path, from));
    if let Some((from, to)) = applying.max_by_key(|(from, _)| from.as_os_str().len()) {
        return paths::after_move(path, from, to);
    }
    let is_same_entry = |one: &Path, other: &Path| {
        one.file_name() == other.file_name()
            && workspace.resolve_entry(one).is_same_path_as(&workspace.resolve_entry(other))
    };
    for ancestor in path.ancestors() {
        if let Some((from, to)) = moves.iter().find(|(from, _)| is_same_entry(ancestor, from)) {
            let through_link =
                paths::join(paths::parent(ancestor), &paths::relative(paths::parent(from), to));
            return paths::after_move(
                path,
                ancestor,
                if is_same_entry(&through_link, to) { &through_link } else { to },
            );
        }
    }
    path.to_path_buf()
}
