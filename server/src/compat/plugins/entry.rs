//! One entry of a marketplace, and where its `source` leads for a client.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::fault::{Effect, Fault, FaultKind};
use crate::document::Document;
use crate::document::manifest::{Repair, local_source};
use crate::spec::plugins::SourceSyntax;
use crate::syntax::json::{Json, quote};
use crate::text::paths;
use crate::text::words::code;
use crate::workspace::Workspace;

#[derive(Clone)]
pub struct Entry {
    pub marketplace: Arc<Document>,
    pub index: usize,
}

impl Entry {
    pub fn json(&self) -> &Json {
        &self.marketplace.manifest().entries()[self.index]
    }

    pub fn name(&self) -> Option<&str> {
        self.json().get("name").text()
    }

    pub fn marketplace_name(&self) -> &str {
        self.marketplace.manifest().json.get("name").text().unwrap_or_default()
    }

    /// Where the client looks for the plugin. `None` for a remote source.
    pub fn folder(&self, syntax: SourceSyntax) -> Option<PathBuf> {
        let (root, path) = (self.marketplace.manifest().root(), local_source(self.json())?.text()?);
        let base =
            self.plugin_root(syntax, path).map_or(root.into(), |base| paths::join(root, base));
        Some(paths::join(&base, path))
    }

    /// Why the client cannot install from a local source, if so.
    pub(super) fn source_fault(
        &self,
        workspace: &Workspace,
        syntax: SourceSyntax,
    ) -> Option<Fault> {
        let (source, folder) = (local_source(self.json())?, self.folder(syntax)?);
        let (path, root) = (source.text()?, self.marketplace.manifest().root());
        let is_relative = path == "." || path.starts_with("./");
        let is_strict = syntax != SourceSyntax::AnyPath;
        let mut repair = None;
        let problem = if path.contains("://") || path.starts_with("git@") {
            let object = format!("{{ \"source\": \"url\", \"url\": {} }}", quote(path));
            repair = Some(Repair::guess(source.span, object));
            "is an address, which must be written as an object".into()
        } else if self.leads_outside(workspace, &folder) {
            "lies outside the marketplace".into()
        } else if is_strict && path.split('/').any(|name| name == "..") {
            let normal = format!("./{}", paths::relative(root, &folder));
            repair = Some(Repair::guess(source.span, quote(&normal)));
            "must not have `..` in it".into()
        } else if is_strict && !is_relative && self.plugin_root(syntax, path).is_none() {
            // With a `pluginRoot`, the prefix would change the path for the clients that use it.
            repair = Repair::add_prefix(source)
                .filter(|_| self.plugin_root(SourceSyntax::AnyPath, path).is_none());
            "must start with `./`".into()
        } else if workspace.is_folder(&folder) {
            return None;
        } else if self.plugin_root(SourceSyntax::AnyPath, path).is_some() {
            format!("leads to {}, which is no folder", code(&paths::relative(root, &folder)))
        } else {
            "is no folder".into()
        };
        let message = format!("{} {problem}", code(if path.is_empty() { "source" } else { path }));
        let fault = Fault::new(
            FaultKind::Path,
            &self.marketplace,
            source.report_span(),
            message,
            Effect::RefusesPlugin,
        );
        Some(Fault { repair, ..fault })
    }

    /// Whether `folder` lies outside the marketplace, as written or through a symlink.
    pub(super) fn leads_outside(&self, workspace: &Workspace, folder: &Path) -> bool {
        let (root, resolved) = (self.marketplace.manifest().root(), workspace.resolve_path(folder));
        !paths::is_within(folder, root)
            || (resolved.exists && !resolved.resolves_within(&workspace.resolve_path(root)))
    }

    /// The marketplace's `pluginRoot`, if the client puts it before `path`.
    fn plugin_root(&self, syntax: SourceSyntax, path: &str) -> Option<&str> {
        let applies = match syntax {
            SourceSyntax::Relative => false,
            SourceSyntax::RelativeOrName => !path.contains('/') && !path.starts_with('.'),
            SourceSyntax::AnyPath => true,
        };
        self.marketplace
            .manifest()
            .json
            .get("metadata")
            .get("pluginRoot")
            .text()
            .filter(|_| applies)
    }
}
