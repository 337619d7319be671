//! The one resolver. Rules, navigation, completion and refactorings all ask it where a path leads.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::{EntryType, Listing};
use super::{FileContext, Skill, Workspace};
use crate::document::reference::{Base, Form, Reference};
use crate::document::{Document, Role};
use crate::text::Span;
use crate::text::paths;

#[derive(Clone, Debug)]
pub enum Resolution<'a> {
    Found(Target<'a>),
    /// Found only by ignoring case. The text is the path as the disk spells it.
    Miscased(Target<'a>, String),
    Missing,
    /// A pattern, an unreadable folder or an unknown base: nothing can be said.
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Target<'a> {
    pub path: PathBuf,
    /// The folder that the path was resolved against.
    pub base: &'a Path,
    pub is_folder: bool,
    pub passes_symlink: bool,
}

impl<'a> Resolution<'a> {
    pub fn target(&self) -> Option<&Target<'a>> {
        match self {
            Self::Found(target) | Self::Miscased(target, _) => Some(target),
            Self::Missing | Self::Unknown => None,
        }
    }

    /// Tries `next` unless `self` is `Found`, and keeps the better result.
    fn or_better(self, next: impl FnOnce() -> Self) -> Self {
        let rank = |resolution: &Self| match resolution {
            Self::Found(_) => 3,
            Self::Miscased(..) => 2,
            Self::Unknown => 1,
            Self::Missing => 0,
        };
        if matches!(self, Self::Found(_)) {
            return self;
        }
        let next = next();
        if rank(&next) > rank(&self) { next } else { self }
    }
}

pub struct Resolver<'a> {
    workspace: &'a Workspace,
    document: &'a Document,
    is_in_skill: bool,
    folder: &'a Path,
    /// The skill's folder, or the document's if it has no skill.
    root: &'a Path,
    root_listing: OnceCell<Option<Arc<Listing>>>,
    folder_listing: OnceCell<Option<Arc<Listing>>>,
    ancestors: OnceCell<Vec<&'a Path>>,
    has_unsaved: OnceCell<bool>,
    plugin_root: OnceCell<Option<&'a Path>>,
    /// For prose outside skills: a reference to anything but a skill is `Unknown`.
    follows_only_skills: bool,
}

impl<'a> FileContext<'a> {
    pub fn resolver(&self) -> Resolver<'_> {
        let resolver = Resolver::new(self.workspace, &self.document, self.skill.as_ref());
        Resolver { follows_only_skills: self.role == Role::Prose, ..resolver }
    }

    /// The heading or HTML id in the file `path` that the reference's fragment names.
    pub fn anchor_of(&self, reference: &Reference, path: &Path) -> Option<Span> {
        let name = reference.decoded_fragment(self.text())?;
        if !paths::is_markdown(path)
            || (path != self.document.path && !self.is_inside_workspace(path))
        {
            return None;
        }
        self.workspace.document(path).markdown().anchor(&name)
    }
}

impl<'a> Resolver<'a> {
    pub fn new(workspace: &'a Workspace, document: &'a Document, skill: Option<&'a Skill>) -> Self {
        let folder = document.folder();
        let root = skill.map_or(folder, |skill| &skill.root);
        Self {
            workspace,
            document,
            is_in_skill: skill.is_some(),
            folder,
            root,
            root_listing: OnceCell::new(),
            folder_listing: OnceCell::new(),
            ancestors: OnceCell::new(),
            has_unsaved: OnceCell::new(),
            plugin_root: OnceCell::new(),
            follows_only_skills: false,
        }
    }

    /// Resolves against the reference's bases. A plain path with a folder in it, or a field's
    /// value, is also tried against each ancestor.
    pub fn resolve(&self, reference: &Reference) -> Resolution<'a> {
        let found =
            self.resolve_nearby(reference).or_better(|| self.resolve_from_ancestors(reference));
        let is_outside_skills = |target: &Target| !self.workspace.concerns_skills(&target.path);
        if self.follows_only_skills && found.target().is_some_and(is_outside_skills) {
            return Resolution::Unknown;
        }
        found
    }

    /// Like `resolve`, without the ancestors. It needs only the skill's own listings.
    pub fn resolve_nearby(&self, reference: &Reference) -> Resolution<'a> {
        let path = reference.decoded(&self.document.text);
        if path.is_empty() && reference.base == Base::Relative {
            let path = self.document.path.clone();
            return Resolution::Found(Target {
                path,
                base: self.folder,
                is_folder: false,
                passes_symlink: false,
            });
        }
        let bases = self.bases(reference.base);
        let found = bases
            .fold(Resolution::Missing, |best, base| best.or_better(|| self.follow(base, &path)));
        let is_uncertain = match reference.base {
            Base::Plugin => {
                self.plugin_root().is_none() || !reference.has_plugin_root(&self.document.text)
            }
            Base::Project | Base::Repository => true,
            _ => false,
        } || reference.is_pattern;
        found.or_better(|| if is_uncertain { Resolution::Unknown } else { Resolution::Missing })
    }

    pub fn resolve_from_ancestors(&self, reference: &Reference) -> Resolution<'a> {
        let path = reference.path.of(&self.document.text);
        // A bare `README.md` refers to the user's project, not to a file that happens to be in an
        // ancestor.
        let has_folder = path.trim_start_matches("./").trim_end_matches('/').contains('/');
        let applies = (has_folder || reference.form == Form::Field)
            && !reference.is_link()
            && !reference.is_pattern
            && !matches!(reference.base, Base::Listed(_));
        if !applies || path.starts_with("..") {
            return Resolution::Missing;
        }
        let mut tries = self.ancestors().iter().map(|base| self.follow(base, path));
        tries.find(|found| matches!(found, Resolution::Found(_))).unwrap_or(Resolution::Missing)
    }

    /// The folders that a path with this base may start from, the likeliest first.
    pub fn bases(&self, base: Base) -> impl Iterator<Item = &'a Path> + use<'a> {
        let (first, second) = match base {
            Base::Relative => (
                Some(self.folder),
                Some(self.root).filter(|root| root.as_os_str() != self.folder.as_os_str()),
            ),
            Base::Skill => (Some(self.root), None),
            Base::Plugin => (self.plugin_root().or(Some(self.root)), None),
            Base::Listed(index) => {
                (self.document.manifest().bases.get(index).map(PathBuf::as_path), None)
            }
            Base::Repository => (Some(self.workspace.repository_root(self.root)), None),
            Base::Project => (self.workspace.root_of(self.root), None),
        };
        first.into_iter().chain(second)
    }

    pub fn plugin_root(&self) -> Option<&'a Path> {
        *self.plugin_root.get_or_init(|| {
            self.workspace
                .first_plugin([self.root].into_iter().chain(self.ancestors().iter().copied()))
        })
    }

    /// Follows a relative path one name at a time, so that letter case counts on every system.
    pub fn follow<'b>(&self, base: &'b Path, relative: &str) -> Resolution<'b> {
        let mut path = PathBuf::with_capacity(base.as_os_str().len() + relative.len() + 1);
        path.push(base);
        let mut item = EntryType { is_folder: true, is_symlink: false };
        let mut respelled: Vec<(usize, String)> = Vec::new();
        for (index, name) in relative.split('/').enumerate() {
            match name {
                "" | "." => {}
                _ if !item.is_folder => return Resolution::Missing,
                ".." => drop(path.pop()),
                // Windows would read the name as a drive, an alternate data stream or a UNC path.
                _ if cfg!(windows) && name.contains(['\\', ':']) => return Resolution::Missing,
                _ => match self.look_up(&mut path, name) {
                    Lookup::Unknown => return Resolution::Unknown,
                    Lookup::Missing => return self.unsaved(base, relative),
                    Lookup::Found(next, spelling) => {
                        item = EntryType {
                            is_folder: next.is_folder,
                            is_symlink: item.is_symlink || next.is_symlink,
                        };
                        respelled.extend(spelling.map(|spelling| (index, spelling)));
                    }
                },
            }
        }
        let target =
            Target { path, base, is_folder: item.is_folder, passes_symlink: item.is_symlink };
        if respelled.is_empty() {
            return Resolution::Found(target);
        }
        let mut names: Vec<&str> = relative.split('/').collect();
        for (index, spelling) in &respelled {
            names[*index] = spelling;
        }
        Resolution::Miscased(target, names.join("/"))
    }

    fn look_up(&self, path: &mut PathBuf, name: &str) -> Lookup {
        let files = &self.workspace.files;
        let fetched;
        let listing = if path.as_os_str() == self.root.as_os_str() {
            self.root_listing.get_or_init(|| files.listing(path))
        } else if path.as_os_str() == self.folder.as_os_str() {
            self.folder_listing.get_or_init(|| files.listing(path))
        } else if paths::is_within(self.root, path) {
            // A folder above the skill may hold thousands of others, too many to list.
            path.push(name);
            return files.probe(path).map_or(Lookup::Missing, |item| Lookup::Found(item, None));
        } else {
            fetched = files.listing(path);
            &fetched
        };
        match listing.as_ref().map(|listing| listing.find(name)) {
            None if files.probe(path).is_some() => Lookup::Unknown,
            None | Some(None) => Lookup::Missing,
            Some(Some(entry)) => {
                path.push(&entry.name);
                Lookup::Found(entry.item, (entry.name != name).then(|| entry.name.clone()))
            }
        }
    }

    /// A buffer that has not been saved yet counts as a file.
    fn unsaved<'b>(&self, base: &'b Path, relative: &str) -> Resolution<'b> {
        if !self.has_unsaved.get_or_init(|| self.workspace.has_unsaved()) {
            return Resolution::Missing;
        }
        let path = paths::join(base, relative);
        if !self.workspace.is_unsaved(&path) {
            return Resolution::Missing;
        }
        Resolution::Found(Target { path, base, is_folder: false, passes_symlink: false })
    }

    /// The highest folder that a path may be resolved against, usually the repository's root.
    pub fn outermost_base(&self) -> &'a Path {
        self.ancestors().last().unwrap_or(&self.root)
    }

    fn ancestors(&self) -> &[&'a Path] {
        self.ancestors.get_or_init(|| {
            if self.is_in_skill {
                return self.workspace.ancestors_in_repository(self.root).split_off(1);
            }
            let top = self.workspace.repository_root(self.folder);
            paths::ancestors_within(self.folder, top).skip(1).collect()
        })
    }
}

enum Lookup {
    /// The item, and its name on disk if that differs.
    Found(EntryType, Option<String>),
    Missing,
    Unknown,
}
