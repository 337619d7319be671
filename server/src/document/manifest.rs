//! The local paths in a plugin or marketplace manifest.

use std::path::{Path, PathBuf};

use crate::spec::manifests::{MARKETPLACE_FILE, NESTED_FOLDERS, OTHER_PATH_KEYS};
use crate::syntax::json::{self, Json};
use crate::text::{Span, paths};

#[derive(Debug, Default)]
pub struct Manifest {
    /// The folders that paths start from. The first is the manifest's own root.
    pub bases: Vec<PathBuf>,
    /// A plugin manifest has one plugin. A marketplace's remote plugins are left out.
    pub plugins: Vec<Plugin>,
}

#[derive(Debug)]
pub struct Plugin {
    pub name: Option<String>,
    /// Only in a marketplace.
    pub source: Option<ListedPath>,
    /// An index into the bases.
    pub folder: usize,
    pub skills: Vec<ListedPath>,
    pub other_paths: Vec<ListedPath>,
}

#[derive(Debug)]
pub struct ListedPath {
    /// Inside the quotes.
    pub span: Span,
    pub text: String,
    /// An index into the bases.
    pub base: usize,
}

/// The folder that a manifest describes, if it lies in one of the folders made for manifests.
pub fn root_of(file: &Path) -> Option<&Path> {
    let folder = paths::parent(file);
    let name = paths::file_name(folder);
    if name.starts_with('.') && name.ends_with("-plugin") {
        Some(paths::parent(folder))
    } else if NESTED_FOLDERS.iter().any(|nested| folder.ends_with(nested)) {
        Some(paths::parent(paths::parent(folder)))
    } else {
        None
    }
}

impl Manifest {
    pub fn parse(file: &Path, text: &str) -> Self {
        let (json, root) = (json::parse(text), root_of(file).unwrap_or(paths::parent(file)));
        let mut manifest = Self { bases: vec![root.into()], plugins: Vec::new() };
        if paths::file_name(file) != MARKETPLACE_FILE {
            manifest.add_plugin(&json, None, 0);
            return manifest;
        }
        let plugin_root = json
            .get("metadata")
            .get("pluginRoot")
            .text()
            .map(|folder| manifest.add_base(0, folder));
        for entry in json.get("plugins").items() {
            let mut source = entry.get("source");
            if source.get("source").text() == Some("local") {
                source = source.get("path");
            }
            let Some(written) = source.text().filter(|text| is_local(text)) else { continue };
            let base = plugin_root.filter(|_| !written.starts_with('.')).unwrap_or(0);
            let folder = manifest.add_base(base, written);
            manifest.add_plugin(entry, listed(source, base).pop(), folder);
        }
        manifest
    }

    /// In the order of the plugins.
    pub fn paths(&self) -> impl Iterator<Item = &ListedPath> {
        self.plugins.iter().flat_map(|plugin| {
            plugin.source.iter().chain(&plugin.skills).chain(&plugin.other_paths)
        })
    }

    /// Where a path leads, whether or not anything is there.
    pub fn locate(&self, path: &ListedPath) -> PathBuf {
        paths::join(&self.bases[path.base], &path.text)
    }

    fn add_base(&mut self, from: usize, path: &str) -> usize {
        self.bases.push(paths::join(&self.bases[from], path));
        self.bases.len() - 1
    }

    fn add_plugin(&mut self, json: &Json, source: Option<ListedPath>, folder: usize) {
        self.plugins.push(Plugin {
            name: json.get("name").text().map(String::from),
            source,
            folder,
            skills: listed(json.get("skills"), folder),
            other_paths: OTHER_PATH_KEYS
                .iter()
                .flat_map(|key| listed(json.get(key), folder))
                .collect(),
        });
    }
}

fn listed(value: &Json, base: usize) -> Vec<ListedPath> {
    let mut paths = Vec::new();
    for item in value.items() {
        if let Json::String(span, text) = item
            && is_local(text)
        {
            paths.push(ListedPath { span: *span, text: text.clone(), base });
        }
    }
    paths
}

/// False for a URL, a path with a variable, and an absolute path.
fn is_local(text: &str) -> bool {
    !text.contains([':', '$']) && !text.starts_with(['/', '~'])
}
