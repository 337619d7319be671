//! The files in all roots. Each root is scanned once and each file is read once, for all clients.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use serde_json::Value;

use super::machine::Machine;
use super::roots::ResolvedRoot;
use super::scan::Contents;
use super::scan::{FileKind, ScannedFile, scan};
use super::skill_path::SkillPath;
use crate::compat::{self, Loaded};
use crate::spec::client::Client;
use crate::spec::fields::SKILL_FILE;
use crate::syntax::data;
use crate::text::paths;
use crate::workspace::files::Extent;
use crate::workspace::{Skill, Workspace};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

pub struct Inventory {
    pub roots: Vec<ScannedRoot>,
    root_indexes: FxHashMap<(PathBuf, Contents), usize>,
    /// Skill files that lie in no root of skills.
    pub others: Vec<FoundFile>,
}

pub struct ScannedRoot {
    pub path: PathBuf,
    pub contents: Contents,
    pub files: Vec<FoundFile>,
    problems: Vec<(PathBuf, Arc<str>)>,
}

pub struct FoundFile {
    pub file: PathBuf,
    pub canonical_file: PathBuf,
    pub kind: FileKind,
    pub skill_path: SkillPath,
    /// Indexed like the `clients` given to `discover`.
    pub loaded: Vec<Loaded>,
    /// The fields that decide where and when a client lists the skill.
    pub fields: Value,
    /// The `name` as our parser reads it, whatever a client makes of the file.
    pub name: Option<String>,
    pub has_description: bool,
    /// Tells copies of a skill apart. Line ends do not count.
    pub text_hash: u64,
}

impl Inventory {
    pub fn gather(
        workspace: &Workspace,
        roots: &[ResolvedRoot],
        others: &[PathBuf],
        clients: &[&'static Client],
    ) -> Self {
        let mut root_indexes = FxHashMap::default();
        let mut unique = Vec::new();
        for root in roots.iter().filter(|root| root.exists) {
            root_indexes.entry((root.path.clone(), contents_of(root))).or_insert_with(|| {
                unique.push(root);
                unique.len() - 1
            });
        }
        let read = |root: &ResolvedRoot| {
            let scanned = scan(workspace, &root.path, contents_of(root));
            let files = scanned
                .entries
                .into_par_iter()
                .map(|entry| FoundFile::read(workspace, &root.path, entry, clients));
            ScannedRoot {
                path: root.path.clone(),
                contents: contents_of(root),
                files: files.collect(),
                problems: scanned.problems,
            }
        };
        let mut inventory = Self {
            roots: unique.into_par_iter().map(read).collect(),
            root_indexes,
            others: Vec::new(),
        };
        let is_outside = |file: &&PathBuf| {
            !paths::ancestors(file).any(|folder| {
                inventory.root_indexes.contains_key(&(folder.into(), Contents::Skills))
            })
        };
        let others = others.par_iter().filter(is_outside).filter_map(|file| {
            let entry = ScannedFile {
                canonical_file: workspace.files.canonicalize(file)?,
                file: file.clone(),
                kind: FileKind::SkillFile,
            };
            Some(FoundFile::read(workspace, paths::parent(file), entry, clients))
        });
        inventory.others = others.collect();
        inventory
    }

    pub fn in_root(&self, root: &ResolvedRoot) -> Option<&ScannedRoot> {
        Some(&self.roots[*self.root_indexes.get(&(root.path.clone(), contents_of(root)))?])
    }

    pub fn problems_in(&self, machine: &Machine, roots: &[ResolvedRoot]) -> Vec<String> {
        let problems =
            roots.iter().filter_map(|root| self.in_root(root)).flat_map(|root| &root.problems);
        problems
            .map(|(folder, cause)| format!("Cannot read {}: {cause}", machine.quote(folder)))
            .collect()
    }
}

fn contents_of(root: &ResolvedRoot) -> Contents {
    match &root.plugin {
        _ if root.holds_commands() => Contents::Commands,
        Some(_) => Contents::PluginSkills,
        None => Contents::Skills,
    }
}

impl FoundFile {
    fn read(
        workspace: &Workspace,
        root: &Path,
        entry: ScannedFile,
        clients: &[&'static Client],
    ) -> Self {
        let ScannedFile { file, canonical_file, kind } = entry;
        let buffer =
            [&file, &canonical_file].into_iter().find_map(|path| workspace.buffers.get(path));
        let document = match buffer {
            Some(buffer) => buffer.document.clone(),
            None => Arc::new(workspace.files.read(&file, Extent::Whole)),
        };
        let mut fields = Value::Null;
        for client in clients {
            let rules = client.discovery;
            let required = if rules.requirements.is_empty() { None } else { Some("metadata") };
            for key in rules
                .glob_fields
                .iter()
                .copied()
                .chain(required)
                .chain(client.description.joined_with)
            {
                if let Some(value) = document.yaml().get(key) {
                    fields[key] = data::of_node(value);
                }
            }
        }
        Self {
            skill_path: SkillPath::new(workspace, root, &file),
            loaded: compat::load(workspace, &document, &Skill::at(&file), clients),
            name: document.field_text("name").map(String::from),
            has_description: document.field_text("description").is_some(),
            text_hash: document
                .text
                .lines()
                .fold(0, |hash, line| FxBuildHasher.hash_one((hash, line))),
            file,
            canonical_file,
            kind,
            fields,
        }
    }

    /// The name of the skill's folder, or of a loose file without its extension.
    pub fn folder_name(&self) -> &str {
        let name = paths::file_name(&self.file);
        if name.eq_ignore_ascii_case(SKILL_FILE) {
            paths::file_name(paths::parent(&self.file))
        } else if self.kind == FileKind::DeadLink {
            name
        } else {
            paths::split_extension(name).0
        }
    }
}
