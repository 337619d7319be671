//! How to make a client find a skill without hiding the skill from another client.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::inventory::{FoundFile, Inventory};
use super::machine::Machine;
use super::roots::ResolvedRoot;
use super::scan::Contents;
use super::scan::FileKind;
use super::skill_path::SkipReason;
use super::status::Remedy;
use crate::spec::client::Client;
use crate::spec::clients::CLIENTS;
use crate::spec::discovery::{LooseFiles, RootBase, SymlinkPolicy};
use crate::spec::fields::{SKILL_FILE, is_legal_name};
use crate::text::paths;
use crate::workspace::Workspace;
use crate::workspace::client_folders::is_meant_as_skills_folder;

const RENAME: &str = "Give the folder, and `name` in its SKILL.md, another name";

pub struct Remedies<'a> {
    workspace: &'a Workspace,
    machine: &'a Machine,
    client: &'static Client,
    roots: &'a [ResolvedRoot],
    inventory: &'a Inventory,
    /// For each canonical file, how many scanned paths lead to it.
    paths_to: FxHashMap<&'a Path, usize>,
}

impl<'a> Remedies<'a> {
    pub fn new(
        workspace: &'a Workspace,
        machine: &'a Machine,
        client: &'static Client,
        roots: &'a [ResolvedRoot],
        inventory: &'a Inventory,
    ) -> Self {
        let mut paths_to = FxHashMap::default();
        for file in inventory
            .roots
            .iter()
            .filter(|root| root.contents != Contents::PluginSkills)
            .flat_map(|root| &root.files)
        {
            *paths_to.entry(&*file.canonical_file).or_default() += 1;
        }
        Self { workspace, machine, client, roots, inventory, paths_to }
    }

    /// For a skill in `skills_folder`, which is not one of the client's roots.
    pub fn install(&self, found: &FoundFile, skills_folder: &Path) -> Remedy {
        let is_in_project = paths::is_within(&found.file, self.machine.project_root());
        let mut roots =
            self.roots.iter().filter(|root| !root.holds_commands() && root.plugin.is_none());
        let sibling_root = roots.clone().find(|root| {
            paths::parent(&root.path) == paths::parent(skills_folder)
                && is_meant_as_skills_folder(paths::file_name(skills_folder))
        });
        let Some(root) = sibling_root
            .or(roots.clone().find(|root| root.is_in_project == is_in_project))
            .or(roots.next())
        else {
            return Remedy::Advice("Install it in a folder that this client reads".into());
        };
        if let Some(start) = self.start_that_reads(skills_folder) {
            return Remedy::Advice(format!("Start the client in {}", self.machine.quote(start)));
        }
        let may_move = sibling_root.is_some() && !self.is_read_by_any(skills_folder);
        let is_one_of_many = || {
            let is_sibling = |other: &&FoundFile| {
                other.kind == FileKind::SkillFile && other.skill_path.folders.len() == 1
            };
            let scanned = self.inventory.roots.iter().find(|root| root.path == skills_folder);
            is_sibling(&found)
                && scanned
                    .is_some_and(|scanned| scanned.files.iter().filter(is_sibling).nth(1).is_some())
        };
        if !may_move && self.workspace.is_free(&root.path) && is_one_of_many() {
            return Remedy::LinkAll {
                target: self
                    .link_to(&self.workspace.resolve_path(skills_folder).canonical, &root.path),
                to: root.path.clone(),
            };
        }
        self.move_into_root(found, root, may_move)
    }

    /// For a skill in one of the client's roots.
    pub fn for_skipped(
        &self,
        reason: &SkipReason,
        root: &ResolvedRoot,
        found: &FoundFile,
    ) -> Remedy {
        let follows_links = self.client.discovery.scan.symlinked_folders == SymlinkPolicy::Followed;
        match reason {
            SkipReason::Command(_) => Remedy::Advice("Remove or rename the command".into()),
            _ if root.plugin.is_some() => Remedy::Advice(
                "In the plugin's source, give it a folder directly in `skills/`".into(),
            ),
            SkipReason::Ignored => Remedy::Advice(format!(
                "Take its pattern out of the ignore file in {}",
                self.machine.quote(&root.path)
            )),
            SkipReason::BelowRootFile => Remedy::Advice(format!(
                "Move {} into a folder of its own",
                self.machine.quote(&root.path.join(SKILL_FILE))
            )),
            SkipReason::LinkedFile
                if follows_links && paths::file_name(&found.canonical_file) == SKILL_FILE =>
            {
                let folder = paths::parent(&found.file).to_path_buf();
                Remedy::LinkFolder { target: self.link_target(found, &folder), folder }
            }
            SkipReason::LinkedFile | SkipReason::LinkedFolder => {
                Remedy::Advice("Replace the symlink by a copy".into())
            }
            _ => self.move_into_root(found, root, true),
        }
    }

    /// Gives the skill a folder directly in `root`.
    pub fn move_into_root(&self, found: &FoundFile, root: &ResolvedRoot, may_move: bool) -> Remedy {
        let (rules, from) = (self.client.discovery, paths::parent(&found.file).to_path_buf());
        let has_own_folder = found.kind == FileKind::SkillFile && !self.is_root(&from);
        let declared_name = found.name.as_deref().filter(|name| is_legal_name(name));
        let name = declared_name
            .filter(|_| !has_own_folder || from == self.machine.project_root())
            .unwrap_or(found.folder_name());
        let (name, to) =
            (name.trim_start_matches('.'), root.path.join(name.trim_start_matches('.')));
        if self.needs_only_case_fix(found, root, &to) {
            return Remedy::Move { from: found.file.clone(), to: from.join(SKILL_FILE) };
        }
        let (shown, is_in_package) = (self.machine.quote(&to), found.skill_path.is_in_package());
        let is_nested_in_destination = from != to
            && paths::is_within(&from, &to)
            && !self.workspace.is_file(&to.join(SKILL_FILE));
        // A move would break a symlink on the path, or a symlink that points to the skill.
        let may_move = may_move
            && !is_in_package
            && !found.skill_path.has_symlink()
            && self.paths_to.get(&*found.canonical_file).is_none_or(|count| *count == 1);
        if rules.reserves(name, root.is_in_project) || rules.scan.skipped_folders.contains(&name) {
            Remedy::Advice(RENAME.into())
        } else if is_nested_in_destination && !is_in_package {
            Remedy::Advice(format!(
                "Move all that {} holds up into {shown}",
                self.machine.quote(&from)
            ))
        } else if !self.workspace.is_free(&to) {
            Remedy::Advice(format!(
                "{shown} exists already. To have this skill as well, put it beside that under another name"
            ))
        } else if !has_own_folder && self.names_other_files(found) {
            let verb = if may_move { "Move" } else { "Copy" };
            Remedy::Advice(format!(
                "{verb} it into {shown}, as `{SKILL_FILE}`, with the files that it refers to"
            ))
        } else if !has_own_folder {
            let (from, to) = (found.file.clone(), to.join(SKILL_FILE));
            if may_move { Remedy::Move { from, to } } else { Remedy::Copy { from, to } }
        } else if may_move {
            Remedy::Move { from, to }
        } else if rules.scan.symlinked_folders == SymlinkPolicy::Followed
            && paths::file_name(&found.canonical_file) == SKILL_FILE
        {
            Remedy::Link { target: self.link_target(found, &to), to }
        } else if paths::is_within(&to, &from) {
            Remedy::Advice(format!("Copy the skill's files to {shown}"))
        } else {
            Remedy::Copy { from, to }
        }
    }

    /// Whether renaming `skill.md` to `SKILL.md` is enough. `proper` is the folder that the skill
    /// would otherwise move to.
    fn needs_only_case_fix(&self, found: &FoundFile, root: &ResolvedRoot, proper: &Path) -> bool {
        let folder = paths::parent(&found.file);
        if found.kind != FileKind::Loose
            || !paths::file_name(&found.file).eq_ignore_ascii_case(SKILL_FILE)
            || !paths::is_within(paths::parent(folder), &root.path)
            || found.skill_path.is_in_package()
        {
            return false;
        }
        let renamed = folder.join(SKILL_FILE);
        // On a case-insensitive file system, the new name already resolves to this file.
        let is_free =
            self.workspace.is_free(&renamed) || self.workspace.is_same_path(&renamed, &found.file);
        is_free
            && (folder == proper
                || root
                    .skip_reason(self.workspace, self.client, &found.skill_path, &renamed)
                    .is_none())
    }

    fn link_target(&self, found: &FoundFile, link: &Path) -> PathBuf {
        self.link_to(paths::parent(&found.canonical_file), link)
    }

    /// Relative if both ends are in the repository, so that the symlink survives a clone.
    fn link_to(&self, target: &Path, link: &Path) -> PathBuf {
        let link = self.workspace.resolve_entry(link);
        let project = self.workspace.resolve_path(self.machine.project_root());
        if paths::is_within(target, &project.canonical) && link.resolves_within(&project) {
            paths::relative(paths::parent(&link.canonical), target).into()
        } else {
            target.into()
        }
    }

    fn names_other_files(&self, found: &FoundFile) -> bool {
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

    /// The start folder from which `skills_folder` would be one of the client's roots.
    fn start_that_reads<'p>(&self, skills_folder: &'p Path) -> Option<&'p Path> {
        let mut roots =
            self.client.discovery.roots.iter().filter(|root| {
                root.base != RootBase::Home && root.loose_files != LooseFiles::Commands
            });
        let root =
            roots.find(|root| root.path.contains('/') && skills_folder.ends_with(root.path))?;
        skills_folder
            .ancestors()
            .nth(root.path.split('/').count())
            .filter(|start| paths::is_within(start, self.machine.project_root()))
    }

    fn is_read_by_any(&self, folder: &Path) -> bool {
        CLIENTS.iter().any(|client| {
            let mut paths = client.discovery.roots.iter().flat_map(|root| {
                let base = if root.base == RootBase::Home {
                    RootBase::Home
                } else {
                    RootBase::CwdAndAncestors
                };
                self.machine.locate(client, base, root.path)
            });
            paths.any(|path| path == folder)
        })
    }
}
