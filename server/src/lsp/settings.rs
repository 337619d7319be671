//! The editor's `skillLsp` settings. A wrong one is reported, and the rest still apply.

use std::path::PathBuf;
use std::sync::Arc;

use ls_types::request::WorkspaceConfiguration;
use ls_types::{ConfigurationItem, ConfigurationParams, MessageType};
use serde_json::Value;

use super::snapshot::Features;
use super::state::{SharedState, State};
use super::uri;
use crate::config::{Config, Level, Options};
use crate::lint::rules;
use crate::spec::clients::{client, client_ids};
use crate::text::typos::nearest;
use crate::text::words::{code, did_you_mean};

const SECTION: &str = "skillLsp";
const KEYS: [&str; 7] =
    ["targets", "strict", "rules", "inlayHints", "codeLens", "workspaceDiagnostics", "readHome"];

struct EditorSettings {
    pub config: Config,
    pub features: Features,
    pub problems: Vec<String>,
}

/// Asks the editor for the settings of the workspace and of each of its folders.
pub fn pull(shared: &SharedState) {
    let mut state = shared.lock();
    if !state.snapshot.editor.answers_configuration {
        return;
    }
    state.settings.pulls += 1;
    let (shared, pull, roots) =
        (shared.clone(), state.settings.pulls, state.snapshot.workspace.roots.clone());
    let scopes = [None].into_iter().chain(roots.iter().map(|root| uri::from_path(root)));
    let items =
        scopes.map(|scope_uri| ConfigurationItem { scope_uri, section: Some(SECTION.into()) });
    let params = ConfigurationParams { items: items.collect() };
    state.snapshot.outbox.request::<WorkspaceConfiguration>(params, move |answers| {
        let mut state = shared.lock();
        // Answers can be taken in out of order, and only the last one counts.
        let Some((workspace, folders)) =
            answers.split_first().filter(|_| pull == state.settings.pulls)
        else {
            return;
        };
        // Most editors have no settings by folder, and answer the same for each.
        let folders =
            roots.iter().zip(folders).filter(|(_, own)| own.is_object() && *own != workspace);
        let workspace =
            Some(workspace).filter(|section| !state.settings.were_pushed && section.is_object());
        if state.apply_settings(workspace, Some(folders.collect())) {
            state.rescan();
        }
    });
}

impl State {
    /// Applies the settings that came with a message, if any did. Returns whether any has changed.
    pub fn push_settings(&mut self, pushed: &Value) -> bool {
        self.settings.were_pushed =
            KEYS.iter().chain([&SECTION]).any(|key| pushed.get(key).is_some());
        self.settings.were_pushed && self.apply_settings(Some(pushed), None)
    }

    /// `None` leaves those settings as they are. Returns whether any setting has changed.
    fn apply_settings(
        &mut self,
        workspace: Option<&Value>,
        folders: Option<Vec<(&PathBuf, &Value)>>,
    ) -> bool {
        let (mut options, mut features) =
            (Options::clone(&self.snapshot.workspace.options), self.snapshot.features);
        let mut problems = Vec::new();
        if let Some(settings) = workspace.map(read) {
            (options.editor, features, problems) =
                (settings.config, settings.features, settings.problems);
        }
        if let Some(folders) = folders {
            options.editor_folders.clear();
            for (folder, section) in folders {
                let settings = read(section);
                options.editor_folders.push((folder.clone(), settings.config));
                problems.extend(settings.problems);
            }
        }
        for problem in problems {
            if self.settings.shown_problems.insert(problem.clone()) {
                self.snapshot.outbox.show_message(MessageType::WARNING, problem);
            }
        }
        let has_changed =
            options != *self.snapshot.workspace.options || features != self.snapshot.features;
        (self.snapshot.workspace.options, self.snapshot.features) = (Arc::new(options), features);
        has_changed
    }
}

pub fn default_features() -> Features {
    read(&Value::Null).features
}

/// Reads the section itself, or an object that holds it.
fn read(value: &Value) -> EditorSettings {
    let section = value.get(SECTION).unwrap_or(value);
    let mut problems = Vec::new();
    let mut switch = |key: &str| {
        let value = &section[key];
        problems.extend(
            (!value.is_null() && !value.is_boolean())
                .then(|| format!("`{SECTION}.{key}` must be true or false")),
        );
        value.as_bool()
    };
    let features = Features {
        inlay_hints: switch("inlayHints").unwrap_or(true),
        code_lens: switch("codeLens").unwrap_or(true),
        workspace_diagnostics: switch("workspaceDiagnostics").unwrap_or(false),
        reads_home: switch("readHome").unwrap_or(true),
    };
    let mut config = Config { strict: switch("strict"), ..Config::default() };
    let targets = section["targets"]
        .as_array()
        .map_or(std::slice::from_ref(&section["targets"]), Vec::as_slice);
    for id in targets.iter().filter(|id| !id.is_null()).map(|id| id.as_str().unwrap_or_default()) {
        match client(id) {
            // An editor's default is an empty list, which must leave the choice to the skill's place.
            Some(_) => config.targets.get_or_insert_default().push(id.into()),
            None => problems.push(format!(
                "`{SECTION}.targets` has the unknown target {}{}",
                code(id),
                did_you_mean(nearest(id, client_ids()))
            )),
        }
    }
    for (name, level) in section["rules"].as_object().into_iter().flatten() {
        match level.as_str().and_then(Level::from_name) {
            _ if rules::named(name).next().is_none() => {
                problems.push(format!(
                    "`{SECTION}.rules` has the unknown rule {}{}",
                    code(name),
                    did_you_mean(rules::nearest_name(name))
                ));
            }
            Some(level) => _ = config.rules.insert(name.clone(), level),
            None => problems.push(format!(
                "The level of {} in `{SECTION}.rules` must be off, hint, info, warning or error",
                code(name)
            )),
        }
    }
    EditorSettings { config, features, problems }
}
