//! What brings a skill into a client's sight.

use std::path::{Path, PathBuf};

use super::found::Found;
use super::roots::OpenRoot;
use super::scan::Kind;
use super::{Machine, Remedy};
use crate::compat::way::Barrier;
use crate::spec::client::Client;
use crate::spec::clients::CLIENTS;
use crate::spec::fields::{SKILL_FILE, is_legal_name};
use crate::spec::place::{Base, Links};
use crate::text::paths;
use crate::workspace::Workspace;

pub struct Remedies<'a> {
    pub workspace: &'a Workspace<'a>,
    pub machine: &'a Machine,
    pub client: &'static Client,
    pub roots: &'a [OpenRoot],
}

impl Remedies<'_> {
    /// For a skill outside the client's roots. `holder` is the skills folder that it lies in.
    pub fn install(&self, found: &Found, holder: Option<&Path>) -> Remedy {
        let is_in_project = paths::is_within(&found.file, self.machine.top());
        let mut roots = self.roots.iter().filter(|root| !root.holds_commands());
        let beside =
            roots.clone().find(|root| Some(paths::parent(&root.path)) == holder.map(paths::parent));
        let Some(root) = beside
            .or(roots.clone().find(|root| root.is_in_project == is_in_project))
            .or(roots.next())
        else {
            return Remedy::Words("Install it in a folder that this client reads".into());
        };
        let (mut from, mut to) =
            (paths::parent(&found.file).to_path_buf(), root.path.join(found.folder_name()));
        if !self.workspace.is_free(&to) {
            return self.taken(&to);
        }
        if found.kind == Kind::Loose {
            (from, to) = (found.file.clone(), to.join(SKILL_FILE));
        }
        if beside.is_some() && holder.is_some_and(|holder| !self.is_read_by_any(holder)) {
            Remedy::Move { from, to }
        } else if found.kind == Kind::Loose
            || self.client.place.scan.linked_folders != Links::Followed
            || self.is_linked_file(found)
        {
            Remedy::Copy { from, to }
        } else {
            Remedy::Link { from, to }
        }
    }

    /// For a skill in one of the client's roots.
    pub fn get_past(&self, barrier: &Barrier, root: &OpenRoot, found: &Found) -> Remedy {
        let (from, name) = (paths::parent(&found.file).to_path_buf(), found.folder_name());
        let to = root.path.join(name.trim_start_matches('.'));
        let real_folder = paths::parent(&found.real_file).to_path_buf();
        match barrier {
            Barrier::RootFileIgnored | Barrier::BelowRootFile => {
                let file = root.path.join(SKILL_FILE);
                let document = self.workspace.document(&file);
                let name = document.field_text("name").filter(|name| is_legal_name(name));
                self.give_folder(&file, name.unwrap_or("NAME"))
            }
            Barrier::Reserved(own) | Barrier::SkippedFolder(own) if own == name => {
                Remedy::Words("Give the folder, and `name` in its SKILL.md, another name".into())
            }
            Barrier::LinkedFile
                if self.client.place.scan.linked_folders == Links::Followed
                    && paths::file_name(&found.real_file) == SKILL_FILE =>
            {
                Remedy::LinkFolder { folder: from, target: real_folder }
            }
            Barrier::LinkedFile | Barrier::LinkedFolder => {
                Remedy::Words("Replace the symlink by a copy".into())
            }
            _ if !self.workspace.is_free(&to) => self.taken(&to),
            // The outer skill may need its files where they are.
            Barrier::InsideSkill if self.client.place.scan.linked_folders != Links::Ignored => {
                Remedy::Link { from, to }
            }
            _ => Remedy::Move { from, to },
        }
    }

    pub fn give_folder(&self, file: &Path, name: &str) -> Remedy {
        let folder = file.with_file_name(name);
        if !self.workspace.is_free(&folder) {
            return self.taken(&folder);
        }
        Remedy::Move { from: file.into(), to: folder.join(SKILL_FILE) }
    }

    fn taken(&self, path: &Path) -> Remedy {
        Remedy::Words(format!(
            "{} exists already. To have this skill as well, put it beside that under another name",
            self.machine.quote(path)
        ))
    }

    fn is_linked_file(&self, found: &Found) -> bool {
        self.client.place.scan.linked_files != Links::Followed
            && self.workspace.files.probe(&found.file).is_some_and(|item| item.is_symlink)
    }

    /// A skill is moved only out of a folder that no client reads.
    fn is_read_by_any(&self, folder: &Path) -> bool {
        CLIENTS.iter().any(|client| {
            let mut paths = client.place.roots.iter().flat_map(|root| {
                let base = if root.base == Base::Home { Base::Home } else { Base::Parents };
                self.machine.locate(client, base, root.path)
            });
            paths.any(|path: PathBuf| path == folder)
        })
    }
}
