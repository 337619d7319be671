//! Suggests the file that a broken path was meant to name. A wrong guess would hide the fault, so
//! most paths get no suggestion.

use std::path::{Path, PathBuf};

use super::file_names::{is_common, is_template_path};
use crate::document::reference::Form;
use crate::document::reference::{Base, Reference};
use crate::lint::context::Context;
use crate::spec::fields::CONVENTIONAL_FOLDERS;
use crate::text::paths;
use crate::text::typos::is_swap;
use crate::text::typos::{is_typo_of, letters};
use crate::text::words::only;
use crate::workspace::resolve::Resolution;

/// With more similarly named files than this, none is the obvious choice.
const MAX_CANDIDATES: usize = 64;

/// Two typos, in a script with up to three bytes a letter.
const MAX_LENGTH_DIFFERENCE: usize = 6;

const DOCUMENT_EXTENSIONS: [&str; 5] = ["", "md", "markdown", "mdx", "txt"];

/// The path to write instead, not yet encoded for a link.
pub fn suggest_path(context: &Context, reference: &Reference) -> Option<String> {
    let written = reference.decoded(context.text).replace('\\', "/");
    let base = base_of(context, reference).filter(|_| has_one_base(context, reference))?;
    let parent_steps = written.split('/').filter(|part| *part == "..").count();
    let names: Vec<&str> =
        written.split('/').filter(|part| !matches!(*part, "" | "." | "..")).collect();
    let search = PathSearch {
        context,
        base,
        written: &written,
        wanted: paths::join(base, &written),
        parent_steps,
        names: &names,
        is_link: reference.is_link(),
        is_tool_pattern: reference.form == Form::ToolPattern,
    };

    let meant = search.find().filter(|meant| *meant != context.document.path)?;
    let path = paths::relative(base, &meant);
    let start = if written.starts_with("./") && !path.starts_with("..") { "./" } else { "" };
    let end = if written.ends_with('/') { "/" } else { "" };
    // The skill's files include a symlink that leads nowhere, which would suggest itself.
    Some(format!("{start}{path}{end}"))
        .filter(|new| meant != base && *new != reference.decoded(context.text))
}

/// A link starts from its document, and any other path from the skill.
pub fn base_of<'a>(context: &Context<'a>, reference: &Reference) -> Option<&'a Path> {
    match reference.base {
        Base::Relative if reference.is_link() => Some(context.document.folder()),
        Base::Relative | Base::Skill => context.skill.map(|skill| skill.root.as_path()),
        Base::Plugin => context.resolver.plugin_root(),
        Base::Project | Base::Repository | Base::Listed(_) => None,
    }
}

/// False in a file that is a symlink, and after a `cd` in a block of commands.
fn has_one_base(context: &Context, reference: &Reference) -> bool {
    const CD_WINDOW: usize = 2000;
    let (text, at) = (context.text, reference.span.start);
    let block = context.document.markdown().region_at(at).filter(|_| !reference.is_link());
    let changes_folder = block.is_some_and(|block| {
        let start = text.ceil_char_boundary(at.saturating_sub(CD_WINDOW)).max(block.span.start);
        text[start..at].split_whitespace().any(|word| word == "cd")
    });
    context.symlink_target_folder().is_none()
        && (reference.base != Base::Relative || !changes_folder)
}

struct PathSearch<'a, 'c> {
    context: &'a Context<'c>,
    base: &'a Path,
    written: &'a str,
    /// The missing path that `written` resolves to.
    wanted: PathBuf,
    /// The number of `..` segments in `written`, and its other segments.
    parent_steps: usize,
    names: &'a [&'a str],
    is_link: bool,
    is_tool_pattern: bool,
}

impl PathSearch<'_, '_> {
    fn find(&self) -> Option<PathBuf> {
        let (skill, (_, folders)) = (self.context.skill?, self.names.split_last()?);
        if let Some(found) =
            self.existing(self.base, self.written).or_else(|| self.at_another_level())
        {
            return Some(found);
        }
        let is_in_own_folder =
            self.parent_steps == 0 && CONVENTIONAL_FOLDERS.contains(&self.names[0]);
        if !is_in_own_folder
            && let Some(at) = folders.iter().rposition(|name| self.is_other_skill(name))
        {
            return self.in_skill(folders[at], &self.names[at + 1..]).or_else(|| self.misspelled());
        }
        if !skill.contains(&self.wanted) {
            return None;
        }
        self.misspelled().or_else(|| self.moved())
    }

    /// Finds the file if only the number of `../` is wrong.
    fn at_another_level(&self) -> Option<PathBuf> {
        let skill = self.context.skill?;
        // `references/setup.md` in the repository's root is another file than the skill's own.
        if self.parent_steps == 0 && self.base == skill.root {
            return None;
        }
        let top = self.context.resolver.outermost_base();
        let levels = self.base.ancestors().take_while(|folder| paths::is_within(folder, top));
        let rest = self.names.join("/");
        let mut found: Vec<(usize, PathBuf)> = Vec::new();
        for (level, folder) in levels.enumerate() {
            found.extend(
                self.existing(folder, &rest).map(|path| (level.abs_diff(self.parent_steps), path)),
            );
        }
        if self.names.len() == 1 {
            let is_plain = |path: &PathBuf| {
                *path == skill.file || (self.parent_steps > 0 && !skill.contains(path))
            };
            let is_common = is_common(self.names[0]);
            return only(found)
                .filter(|(distance, path)| *distance == 1 && (!is_common || is_plain(path)))
                .map(|(_, path)| path);
        }
        let nearest = found.iter().map(|(distance, _)| *distance).min()?;
        only(found.into_iter().filter(|(distance, _)| *distance == nearest)).map(|(_, path)| path)
    }

    fn is_other_skill(&self, name: &str) -> bool {
        let is_own_folder = self.context.skill.is_some_and(|skill| {
            skill.folder_name() == name || self.context.workspace.is_folder(&skill.root.join(name))
        });
        !is_own_folder && self.context.workspace.skills().with_name(name).next().is_some()
    }

    /// Finds the file if the path names a skill that is in another folder.
    fn in_skill(&self, name: &str, rest: &[&str]) -> Option<PathBuf> {
        let (context, rest) = (self.context, rest.join("/"));
        let top = context.resolver.outermost_base();
        let skills = context.workspace.skills().with_name(name).take(MAX_CANDIDATES);
        let skills = skills.filter(|skill| paths::is_within(skill.root(), top));
        only(skills.filter_map(|skill| self.existing(skill.root(), &rest)))
    }

    /// Finds a file in the named folder whose name differs by a typo.
    fn misspelled(&self) -> Option<PathBuf> {
        let folder = paths::parent(&self.wanted);
        let (stem, extension) = paths::split_extension(paths::file_name(&self.wanted));
        let is_meant = |file: &&PathBuf| {
            let (own_stem, own_extension) = paths::split_extension(paths::file_name(file));
            // A command's interpreter would not fit a script in another language.
            let is_same_kind = own_extension == extension
                || (self.is_link
                    && own_stem == stem
                    && DOCUMENT_EXTENSIONS.contains(&own_extension)
                    && DOCUMENT_EXTENSIONS.contains(&extension))
                || [own_extension, extension]
                    .iter()
                    .all(|end| end.ends_with("yml") || end.ends_with("yaml"));
            is_same_kind
                && own_stem.len().abs_diff(stem.len()) <= MAX_LENGTH_DIFFERENCE
                && paths::parent(file).as_os_str() == folder.as_os_str()
                && is_typo_of(stem, own_stem)
        };
        let file = only(self.files_like(stem, 2)?.into_iter().filter(is_meant))?;
        let has_swapped_letters = is_swap(stem, paths::split_extension(paths::file_name(file)).0);
        if has_swapped_letters { Some(file.clone()) } else { self.unless_referenced(file) }
    }

    /// Finds the file of that name in the skill that shares the most trailing segments with the
    /// path.
    fn moved(&self) -> Option<PathBuf> {
        let name = *self.names.last()?;
        let shared = |file: &PathBuf| {
            let own = file.iter().rev().zip(self.names.iter().rev());
            own.take_while(|(own, name)| own == *name).count()
        };
        let mut files = self.files_like(paths::split_extension(name).0, 0)?;
        files.retain(|file| paths::file_name(file) == name);
        let max_shared = files.iter().map(|file| shared(file)).max()?;
        // In the text, a longer path that shares only its last name may be one in the user's project.
        let is_distinctive =
            max_shared > usize::from(is_common(name) || (!self.is_link && self.names.len() > 2));
        let file =
            only(files.into_iter().filter(|file| is_distinctive && shared(file) == max_shared))?;
        // `references/aws/setup.md` is not a typo of `references/gcp/setup.md`.
        let [folder, own] = [&self.wanted, file].map(|path| paths::parent(path));
        if self.names.len() > 2
            && folder.parent() == own.parent()
            && !is_typo_of(paths::file_name(folder), paths::file_name(own))
        {
            return None;
        }
        // A path in prose may name the copy that is made from a template.
        let is_template = is_template_path(&paths::relative(&self.context.skill?.root, file));
        self.unless_referenced(file)
            .filter(|_| self.is_link || !is_template || is_template_path(self.written))
    }

    /// The skill's files. If there are many, only those whose names are near `stem`.
    fn files_like(&self, stem: &str, max_typos: usize) -> Option<Vec<&PathBuf>> {
        let files = self.context.skill_files();
        if files.len() <= MAX_CANDIDATES {
            return Some(files.iter().collect());
        }
        let near = self.context.file_stems().within(&letters(stem), max_typos);
        (near.len() <= MAX_CANDIDATES)
            .then(|| near.into_iter().map(|(_, index)| &files[index]).collect())
    }

    /// If the document already refers to `file`, the broken path more likely means another file.
    /// `allowed-tools` is the exception, since it repeats what the body runs.
    fn unless_referenced(&self, file: &Path) -> Option<PathBuf> {
        (self.is_tool_pattern || !self.context.references_file(file)).then(|| file.to_path_buf())
    }

    fn existing(&self, folder: &Path, relative: &str) -> Option<PathBuf> {
        match self.context.resolver.follow(folder, relative) {
            Resolution::Found(target) => Some(target.path),
            _ => None,
        }
    }
}
