//! What brings a skill into a client's sight, without taking it out of another's.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::found::{Findings, Found};
use super::roots::OpenRoot;
use super::scan::Kind;
use super::{Machine, Remedy};
use crate::compat::way::Barrier;
use crate::spec::client::Client;
use crate::spec::clients::CLIENTS;
use crate::spec::fields::{SKILL_FILE, is_legal_name};
use crate::spec::place::{Base, Links, LooseFiles};
use crate::text::paths;
use crate::workspace::Workspace;
use crate::workspace::client_folders::is_meant_as_skills_folder;

const RENAME: &str = "Give the folder, and `name` in its SKILL.md, another name";

pub struct Remedies<'a> {
    workspace: &'a Workspace<'a>,
    machine: &'a Machine,
    client: &'static Client,
    roots: &'a [OpenRoot],
    /// How many of the paths that were found lead to each real file.
    paths_to: FxHashMap<&'a Path, usize>,
}

impl<'a> Remedies<'a> {
    pub fn new(
        workspace: &'a Workspace<'a>,
        machine: &'a Machine,
        client: &'static Client,
        roots: &'a [OpenRoot],
        found: &'a Findings,
    ) -> Self {
        let mut paths_to = FxHashMap::default();
        for file in found.roots.iter().flat_map(|root| &root.files) {
            *paths_to.entry(&*file.real_file).or_default() += 1;
        }
        Self { workspace, machine, client, roots, paths_to }
    }

    /// For a skill outside the client's roots. `holder` is the skills folder that it lies in.
    pub fn install(&self, found: &Found, holder: &Path) -> Remedy {
        let is_in_project = paths::is_within(&found.file, self.machine.top());
        let mut roots = self.roots.iter().filter(|root| !root.holds_commands());
        let beside = roots.clone().find(|root| {
            paths::parent(&root.path) == paths::parent(holder)
                && is_meant_as_skills_folder(&paths::file_name(holder).to_lowercase())
        });
        let Some(root) = beside
            .or(roots.clone().find(|root| root.is_in_project == is_in_project))
            .or(roots.next())
        else {
            return Remedy::Words("Install it in a folder that this client reads".into());
        };
        if let Some(start) = self.start_that_reads(holder) {
            return Remedy::Words(format!("Start the client in {}", self.machine.quote(start)));
        }
        let may_move = beside.is_some() && !self.is_read_by_any(holder);
        self.bring(found, root, may_move)
    }

    /// For a skill in one of the client's roots.
    pub fn get_past(&self, barrier: &Barrier, root: &OpenRoot, found: &Found) -> Remedy {
        let follows_links = self.client.place.scan.linked_folders == Links::Followed;
        match barrier {
            Barrier::BelowRootFile => Remedy::Words(format!(
                "Move {} into a folder of its own",
                self.machine.quote(&root.path.join(SKILL_FILE))
            )),
            Barrier::LinkedFile
                if follows_links && paths::file_name(&found.real_file) == SKILL_FILE =>
            {
                let folder = paths::parent(&found.file).to_path_buf();
                Remedy::LinkFolder { target: self.link_target(found, &folder), folder }
            }
            Barrier::LinkedFile | Barrier::LinkedFolder => {
                Remedy::Words("Replace the symlink by a copy".into())
            }
            _ => self.bring(found, root, true),
        }
    }

    /// Gives the skill a folder directly in `root`.
    pub fn bring(&self, found: &Found, root: &OpenRoot, may_move: bool) -> Remedy {
        let (place, from) = (self.client.place, paths::parent(&found.file).to_path_buf());
        let has_own_folder = found.kind == Kind::SkillFile && !self.is_root(&from);
        let own_name = found.name.as_deref().filter(|name| is_legal_name(name));
        let name = own_name
            .filter(|_| !has_own_folder || from == self.machine.top())
            .unwrap_or(found.folder_name());
        let (name, to) =
            (name.trim_start_matches('.'), root.path.join(name.trim_start_matches('.')));
        if self.is_mended_by_case(found, root, &to) {
            return Remedy::Move { from: found.file.clone(), to: from.join(SKILL_FILE) };
        }
        let (shown, is_in_package) = (self.machine.quote(&to), found.way.is_in_package());
        let is_nested_in_place = from != to
            && paths::is_within(&from, &to)
            && !self.workspace.is_file(&to.join(SKILL_FILE));
        // A link on the way would break, and so would one that leads here.
        let may_move = may_move
            && !is_in_package
            && !found.way.has_link()
            && self.paths_to.get(&*found.real_file).is_none_or(|count| *count == 1);
        if place.reserves(name, root.is_in_project) || place.scan.skipped_folders.contains(&name) {
            Remedy::Words(RENAME.into())
        } else if is_nested_in_place && !is_in_package {
            Remedy::Words(format!(
                "Move all that {} holds up into {shown}",
                self.machine.quote(&from)
            ))
        } else if !self.workspace.is_free(&to) {
            Remedy::Words(format!(
                "{shown} exists already. To have this skill as well, put it beside that under another name"
            ))
        } else if !has_own_folder && self.names_other_files(found) {
            let verb = if may_move { "Move" } else { "Copy" };
            Remedy::Words(format!(
                "{verb} it into {shown}, as `{SKILL_FILE}`, with the files that it refers to"
            ))
        } else if !has_own_folder {
            let (from, to) = (found.file.clone(), to.join(SKILL_FILE));
            if may_move { Remedy::Move { from, to } } else { Remedy::Copy { from, to } }
        } else if may_move {
            Remedy::Move { from, to }
        } else if place.scan.linked_folders == Links::Followed
            && paths::file_name(&found.real_file) == SKILL_FILE
        {
            Remedy::Link { target: self.link_target(found, &to), to }
        } else if paths::is_within(&to, &from) {
            Remedy::Words(format!("Copy the skill's files to {shown}"))
        } else {
            Remedy::Copy { from, to }
        }
    }

    /// Whether the file is a `skill.md` whose folder can stay. `proper` is where it would go otherwise.
    fn is_mended_by_case(&self, found: &Found, root: &OpenRoot, proper: &Path) -> bool {
        let folder = paths::parent(&found.file);
        if found.kind != Kind::Loose
            || !paths::file_name(&found.file).eq_ignore_ascii_case(SKILL_FILE)
            || !paths::is_within(paths::parent(folder), &root.path)
            || found.way.is_in_package()
        {
            return false;
        }
        let renamed = folder.join(SKILL_FILE);
        // Where case is ignored, the file answers to its new name already.
        let is_free =
            self.workspace.is_free(&renamed) || self.workspace.is_same(&renamed, &found.file);
        is_free
            && (folder == proper
                || found.way.barrier(self.client.place, root.is_in_project).is_none())
    }

    /// Within a repository it is relative, so that it survives a clone.
    fn link_target(&self, found: &Found, link: &Path) -> PathBuf {
        let (real, link) =
            (paths::parent(&found.real_file), self.workspace.without_links_above(link));
        let top = self.workspace.files.real_path(self.machine.top()).unwrap_or_default();
        if paths::is_within(real, &top) && paths::is_within(&link, &top) {
            paths::relative(paths::parent(&link), real).into()
        } else {
            real.into()
        }
    }

    fn names_other_files(&self, found: &Found) -> bool {
        let document = self.workspace.document(&found.file);
        let mut paths =
            document.references().iter().map(|reference| reference.decoded(&document.text));
        paths.any(|path| {
            !path.is_empty() && self.workspace.exists(&paths::join(document.folder(), &path))
        })
    }

    fn is_root(&self, folder: &Path) -> bool {
        self.roots.iter().any(|root| root.path == folder) || self.is_read_by_any(folder)
    }

    /// The folder to start the client in, if `holder` is one of its roots from there.
    fn start_that_reads<'p>(&self, holder: &'p Path) -> Option<&'p Path> {
        let mut roots = self
            .client
            .place
            .roots
            .iter()
            .filter(|root| root.base != Base::Home && root.loose_files != LooseFiles::Commands);
        let root = roots.find(|root| root.path.contains('/') && holder.ends_with(root.path))?;
        holder
            .ancestors()
            .nth(root.path.split('/').count())
            .filter(|start| paths::is_within(start, self.machine.top()))
    }

    fn is_read_by_any(&self, folder: &Path) -> bool {
        CLIENTS.iter().any(|client| {
            let mut paths = client.place.roots.iter().flat_map(|root| {
                let base = if root.base == Base::Home { Base::Home } else { Base::Parents };
                self.machine.locate(client, base, root.path)
            });
            paths.any(|path| path == folder)
        })
    }
}
