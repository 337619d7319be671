//! A plugin or marketplace manifest: its JSON, where it breaks its schema, and its local paths.

mod violations;

use std::path::{Path, PathBuf};

pub use self::violations::{Repair, Violation, ViolationKind, find as find_violations};
use crate::spec::manifest_fields;
use crate::spec::manifest_schema::Field;
use crate::spec::manifests::{
    EXTENSION_FILE, MARKETPLACE_FILE, OTHER_FOLDERS, OTHER_PATH_KEYS, PLUGIN_FILE, PORTABLE_SCHEMAS,
};
use crate::syntax::json::{self, Json};
use crate::text::{Span, paths};

#[derive(Debug)]
pub struct Manifest {
    pub kind: ManifestKind,
    pub json: Json,
    /// Why the text is no JSON object, by the strict grammar.
    pub syntax_error: Option<Violation>,
    /// In the order of the text.
    pub violations: Vec<Violation>,
    /// The folders that paths start from. The first is the manifest's own root.
    pub bases: Vec<PathBuf>,
    /// A plugin manifest has one plugin. A marketplace's remote plugins are left out.
    pub plugins: Vec<ListedPlugin>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ManifestKind {
    Plugin,
    /// A plugin that follows the Agent Plugins specification.
    PortablePlugin,
    Extension,
    Marketplace,
    /// Another program's, of which only the paths are known.
    Other,
}

impl ManifestKind {
    fn of(file: &Path, text: &str) -> Self {
        match paths::file_name(file) {
            PLUGIN_FILE if root_of(file).is_none() && text.contains(PORTABLE_SCHEMAS) => {
                Self::PortablePlugin
            }
            PLUGIN_FILE => Self::Plugin,
            EXTENSION_FILE => Self::Extension,
            name if name.ends_with(MARKETPLACE_FILE) => Self::Marketplace,
            _ => Self::Other,
        }
    }

    pub fn fields(self) -> &'static [Field] {
        match self {
            Self::Plugin => manifest_fields::PLUGIN,
            Self::PortablePlugin => manifest_fields::PORTABLE_PLUGIN,
            Self::Extension => manifest_fields::EXTENSION,
            Self::Marketplace => manifest_fields::MARKETPLACE,
            Self::Other => &[],
        }
    }

    /// The field that these keys lead to. Lists on the way take no step of their own.
    pub fn field_at(self, keys: &[&str]) -> Option<&'static Field> {
        let (last, parents) = keys.split_last()?;
        self.fields_under(parents).iter().find(|field| field.name == *last)
    }

    pub fn fields_under(self, keys: &[&str]) -> &'static [Field] {
        if keys.is_empty() {
            return self.fields();
        }
        self.field_at(keys).map_or(&[], |field| field.value.fields())
    }
}

#[derive(Debug)]
pub struct ListedPlugin {
    pub name: Option<String>,
    /// Its position among a marketplace's entries.
    pub entry: Option<usize>,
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
    } else {
        let own = OTHER_FOLDERS.iter().find(|own| folder.ends_with(own))?;
        folder.ancestors().nth(own.split('/').count())
    }
}

/// The path in an entry's `source`, if the plugin lies in the marketplace itself.
pub fn local_source(entry: &Json) -> Option<&Json> {
    let source = entry.get("source");
    let path =
        if source.get("source").text() == Some("local") { source.get("path") } else { source };
    path.text().map(|_| path)
}

impl Manifest {
    pub fn parse(file: &Path, text: &str) -> Self {
        let (json, kind) = (json::parse(text), ManifestKind::of(file, text));
        let mut paths = PathCollector {
            bases: vec![root_of(file).unwrap_or(paths::parent(file)).into()],
            plugins: Vec::new(),
        };
        match kind {
            ManifestKind::Marketplace => paths.add_entries(&json),
            _ => paths.add_plugin(&json, None, 0),
        }
        Self {
            kind,
            syntax_error: violations::of_syntax(text, &json),
            violations: violations::find(text, &json, kind.fields()),
            json,
            bases: paths.bases,
            plugins: paths.plugins,
        }
    }

    /// The folder of the plugin or the marketplace.
    pub fn root(&self) -> &Path {
        &self.bases[0]
    }

    /// A marketplace's entries.
    pub fn entries(&self) -> &[Json] {
        self.json.get("plugins").items()
    }

    pub fn violations_in(&self, span: Span) -> &[Violation] {
        let first_from = |at| self.violations.partition_point(|own| own.span.start < at);
        &self.violations[first_from(span.start)..first_from(span.end)]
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
}

struct PathCollector {
    bases: Vec<PathBuf>,
    plugins: Vec<ListedPlugin>,
}

impl PathCollector {
    fn add_entries(&mut self, json: &Json) {
        let plugin_root = json.get("metadata").get("pluginRoot").text();
        let plugin_root = plugin_root.map(|folder| self.add_base(0, folder));
        for (index, entry) in json.get("plugins").items().iter().enumerate() {
            let Some(mut source) = local_source(entry).and_then(|path| listed(path, 0).pop())
            else {
                continue;
            };
            source.base = plugin_root.filter(|_| !source.text.starts_with('.')).unwrap_or(0);
            let folder = self.add_base(source.base, &source.text);
            self.add_plugin(entry, Some((index, source)), folder);
        }
    }

    fn add_base(&mut self, from: usize, path: &str) -> usize {
        self.bases.push(paths::join(&self.bases[from], path));
        self.bases.len() - 1
    }

    fn add_plugin(&mut self, json: &Json, entry: Option<(usize, ListedPath)>, folder: usize) {
        let (entry, source) = entry.unzip();
        self.plugins.push(ListedPlugin {
            name: json.get("name").text().map(String::from),
            entry,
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
    let path = |item: &Json| {
        let text = item.text().filter(|text| is_local(text))?;
        let span = Span::new(item.span.start + 1, item.span.end - 1);
        Some(ListedPath { span, text: text.into(), base })
    };
    value.items().iter().filter_map(path).collect()
}

/// False for a URL, a path with a variable, and an absolute path.
fn is_local(text: &str) -> bool {
    !text.contains([':', '$']) && !text.starts_with(['/', '~'])
}
