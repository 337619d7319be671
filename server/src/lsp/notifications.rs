//! The editor's notifications.

use std::path::PathBuf;
use std::sync::Arc;

use ls_types::*;
use lsp_server::{Notification, RequestId};
use serde::Deserialize;
use serde_json::{Value, from_value, json};

use super::server::Server;
use super::settings::{self, SECTION};
use super::state::{State, folders_in};
use super::{capabilities, guard, indexer, refresher, transport, uri};
use crate::host;

/// More events than this, as after a checkout, are left to the refresher.
const EVENTS_TAKEN_AT_ONCE: usize = 16;

pub fn handle(server: &Server, Notification { method, params }: Notification) {
    if let Err(error) = dispatch(server, &method, params) {
        host::warn(&format!("dropped {method}: {error}"));
    }
}

fn dispatch(server: &Server, method: &str, params: Value) -> serde_json::Result<()> {
    let state = &mut *server.shared.lock();
    let document = || uri::to_path(params["textDocument"]["uri"].as_str()?);
    match method {
        "textDocument/didChange" => state.did_change(&from_value(params)?),
        "textDocument/didOpen" => {
            let spelling = String::deserialize(&params[guard::SPELLING])?;
            state
                .did_open(from_value::<DidOpenTextDocumentParams>(params)?.text_document, spelling);
        }
        "textDocument/didSave" => {
            if let Some(path) = document() {
                state.look_again_near(&path);
            }
        }
        "textDocument/didClose" => {
            if let Some(path) = document() {
                state.did_close(&path);
            }
        }
        "workspace/didChangeWatchedFiles" => files_changed(state, from_value(params)?),
        "workspace/didRenameFiles" => {
            let renames = from_value::<RenameFilesParams>(params)?.files;
            let uris = renames.iter().flat_map(|rename| [&rename.old_uri, &rename.new_uri]);
            look_again(state, uris.filter_map(|uri| uri::to_path(uri)).collect());
        }
        "workspace/didChangeConfiguration" => settings_changed(state, &params["settings"]),
        "workspace/didChangeWorkspaceFolders" => {
            let (roots, removed) = (
                Arc::make_mut(&mut state.view.snapshot.roots),
                folders_in(&params["event"]["removed"]),
            );
            roots.retain(|root| !removed.contains(root));
            roots.extend(folders_in(&params["event"]["added"]));
            state.invalidate_all();
        }
        "$/cancelRequest" => {
            let id = RequestId::deserialize(&params["id"])?;
            if let Some(disk) = state.requests.incoming.complete(&id) {
                disk.cancel();
                transport::send(lsp_server::Response::new_err(
                    id,
                    lsp_server::ErrorCode::RequestCanceled as i32,
                    "Cancelled".into(),
                ));
            }
        }
        "initialized" => begin(server, state),
        _ => {}
    }
    Ok(())
}

/// Nothing may be sent before `initialized`, so the background threads start only now.
pub fn begin(server: &Server, state: &mut State) {
    let Some(settings) = state.initial_settings.take() else { return };
    indexer::start(server.shared.clone());
    refresher::start(server.shared.clone());
    if state.view.client.watches_files {
        let registrations = vec![capabilities::file_watchers()];
        state.ask("client/registerCapability", RegistrationParams { registrations }, |_, _| {});
    }
    if settings.as_object().is_some_and(|settings| !settings.is_empty()) {
        configure(state, &settings);
    } else {
        pull_settings(state);
    }
}

fn files_changed(state: &mut State, params: DidChangeWatchedFilesParams) {
    let mut paths = Vec::new();
    for event in params.changes {
        let Some(path) = uri::to_path(event.uri.as_str()) else { continue };
        // Helix announces a watcher, but tells only of what it has done itself.
        if event.typ == FileChangeType::CHANGED && !state.open.contains_key(&path) {
            state.indexer.trust_editor();
        }
        paths.push(path);
    }
    look_again(state, paths);
}

fn look_again(state: &mut State, paths: Vec<PathBuf>) {
    if paths.len() <= EVENTS_TAKEN_AT_ONCE {
        state.forget(state.ledger.take_stale_near(&paths.iter().cloned().collect()));
    } else {
        state.refresher.report(paths.clone());
    }
    state.indexer.report(paths);
}

fn settings_changed(state: &mut State, settings: &Value) {
    let is_section = settings::KEYS.iter().any(|key| settings.get(key).is_some());
    if is_section || settings.get(SECTION).is_some() {
        configure(state, settings);
    } else {
        pull_settings(state);
    }
}

fn pull_settings(state: &mut State) {
    if state.view.client.answers_configuration {
        state.ask(
            "workspace/configuration",
            json!({ "items": [{ "section": SECTION }] }),
            |state, answer| {
                let section = &answer.unwrap_or_default()[0];
                if section.is_object() {
                    configure(state, section);
                }
            },
        );
    }
}

fn configure(state: &mut State, value: &Value) {
    let settings = settings::read(value);
    for problem in settings.problems {
        transport::show_message(MessageType::WARNING, problem);
    }
    let view = &mut state.view;
    if view.features != settings.features || view.snapshot.options.editor != settings.config {
        view.features = settings.features;
        Arc::make_mut(&mut view.snapshot.options).editor = settings.config;
        state.invalidate_all();
    }
}
