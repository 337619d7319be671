//! Keeps the entries of a configured baseline with the files that move.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::change::Change;
use super::rebase::moved;
use crate::config::CONFIG_FILE;
use crate::document::Document;
use crate::text::{Edit, Span, paths};
use crate::workspace::Workspace;

pub fn follow_moves(workspace: &Workspace, moves: &[(PathBuf, PathBuf)], change: &mut Change) {
    let baselines: BTreeSet<_> =
        moves.iter().flat_map(|(from, _)| configured_above(workspace, from)).collect();
    for (path, config_folder) in baselines {
        let baseline = Baseline::read(workspace, &path, &config_folder);
        for (span, file) in baseline.entries() {
            let new = moved(workspace, &file, moves);
            if new != file {
                let json = serde_json::Value::from(paths::relative(&baseline.base, &new));
                change.edit_if_free(&baseline.document, Edit::replace(span, json.to_string()));
            }
        }
    }
}

/// A baseline that has an entry for `file`.
pub fn recording(workspace: &Workspace, file: &Path) -> Option<PathBuf> {
    let has_entry = |(path, config_folder): &(PathBuf, PathBuf)| {
        Baseline::read(workspace, path, config_folder).entries().any(|(_, known)| known == file)
    };
    configured_above(workspace, file).find(has_entry).map(|(path, _)| path)
}

/// Each baseline that a config file above `path` names, with that file's folder.
fn configured_above(
    workspace: &Workspace,
    path: &Path,
) -> impl Iterator<Item = (PathBuf, PathBuf)> {
    let configs = path.ancestors().skip(1).map(|folder| folder.join(CONFIG_FILE));
    configs.chain(workspace.options.config_file.clone()).filter_map(|config| {
        let config = workspace.is_file(&config).then(|| workspace.document(&config))?;
        let baseline = paths::join(config.folder(), config.config().config.baseline.as_ref()?);
        workspace.resolve_path(&baseline).in_workspace.map(|path| (path, config.folder().into()))
    })
}

struct Baseline {
    document: Arc<Document>,
    /// The folder that the entries' paths start from.
    base: PathBuf,
}

impl Baseline {
    fn read(workspace: &Workspace, path: &Path, config_folder: &Path) -> Self {
        let document = workspace.document(path);
        let recorded = values_of(&document.text, "\"base\":").next();
        let base = recorded
            .map_or(config_folder.into(), |(_, base)| paths::join(document.folder(), &base));
        Self { document, base }
    }

    fn entries(&self) -> impl Iterator<Item = (Span, PathBuf)> {
        let values = values_of(&self.document.text, "\"path\":");
        values.map(|(span, path)| (span, paths::join(&self.base, &path)))
    }
}

/// The JSON string after each `key`, with its span. Inside a string, the key's quotes would be escaped.
fn values_of(json: &str, key: &'static str) -> impl Iterator<Item = (Span, String)> {
    json.match_indices(key).filter_map(move |(at, _)| {
        let rest = json[at + key.len()..].trim_start();
        let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
        let value = strings.next()?.ok()?;
        Some((Span::sized(json.len() - rest.len(), strings.byte_offset()), value))
    })
}
