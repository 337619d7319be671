//! The server's life from `initialize` on: its state, its settings and its background threads.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use serde_json::Value;
use tower_lsp_server::Client;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::{
    ConfigurationItem, InitializeParams, MessageType, ShowMessageParams, WorkspaceFolder,
};

use super::abilities::Abilities;
use super::scanner::Scanner;
use super::settings::{self, SECTION};
use super::shared::Shared;
use super::state::State;
use super::{capabilities, transport, uri};
use crate::config::Options;
use crate::host::Disk;
use crate::host::watch::Watch;

pub struct Session {
    pub shared: Shared,
    initial_settings: Value,
    disk: Arc<Disk>,
    watch: Watch,
    /// Nothing may be sent before `initialized`, so it starts then.
    scanner: OnceLock<Scanner>,
}

impl Session {
    pub fn new(client: Client, params: InitializeParams, config_file: Option<PathBuf>) -> Self {
        let abilities = Abilities::of(&params);
        #[expect(deprecated, reason = "older clients send nothing else")]
        let root = params.root_uri.and_then(|root| uri::to_path(root.as_str()));
        let folders = params.workspace_folders.filter(|folders| !folders.is_empty());
        let initial_settings = params.initialization_options.unwrap_or_default();
        let (settings, disk) = (settings::read(&initial_settings), Arc::new(Disk::for_editor()));
        let state = State {
            abilities,
            features: settings.features,
            options: Options { editor: settings.config, config_file, ..Options::default() },
            roots: folders.map_or_else(|| root.into_iter().collect(), |folders| paths_of(&folders)),
            disk: disk.clone(),
            catalog: Arc::default(),
            buffers: Default::default(),
            open: Default::default(),
            published_closed: Default::default(),
            last_offer: None,
        };
        let shared = Shared::new(state, client);
        let watcher = shared.clone();
        let watch = Watch::start(disk.clone(), move || {
            // The panic hook has logged it, and the next change gets another try.
            let _ = catch_unwind(AssertUnwindSafe(|| watcher.with(State::disk_changed)));
            watcher.refresh_decorations();
        });
        Self { shared, initial_settings, disk, watch, scanner: OnceLock::new() }
    }

    pub fn begin(self: &Arc<Self>) {
        self.scanner.get_or_init(|| Scanner::start(self.shared.clone()));
        if self.shared.with(|state| state.abilities.watches_files) {
            self.shared.ask(|client| async move {
                client.register_capability(vec![capabilities::file_watchers()]).await
            });
        }
        match self.initial_settings.as_object().is_some_and(|settings| !settings.is_empty()) {
            true => self.configure(&self.initial_settings),
            false => self.pull_settings(),
        }
    }

    /// Runs one handler. A panic costs that one message.
    pub fn handle<T>(&self, handler: impl FnOnce(&mut State) -> T) -> Result<T> {
        let result = catch_unwind(AssertUnwindSafe(|| self.shared.with(handler)));
        if self.disk.take_growth() {
            self.watch.nudge();
        }
        result.map_err(|_| Error {
            message: "skill-lsp failed on this request; its log has the details".into(),
            ..Error::internal_error()
        })
    }

    /// Something on disk or in the settings may have changed.
    pub fn look_again(&self) {
        self.watch.nudge();
        self.scanner.get().into_iter().for_each(Scanner::nudge);
    }

    pub fn await_first_scan(&self) {
        self.scanner.get().into_iter().for_each(|scanner| scanner.await_catalog(None));
    }

    pub fn await_new_scan(&self) {
        let now = Instant::now();
        if let Some(scanner) = self.scanner.get() {
            scanner.nudge();
            scanner.await_catalog(Some(now));
        }
    }

    pub fn settings_changed(self: &Arc<Self>, settings: &Value) {
        let is_section = settings::KEYS.iter().any(|key| settings.get(key).is_some());
        if is_section || settings.get(SECTION).is_some() {
            self.configure(settings)
        } else {
            self.pull_settings()
        }
    }

    fn pull_settings(self: &Arc<Self>) {
        let session = self.clone();
        if self.shared.with(|state| state.abilities.answers_configuration) {
            self.shared.ask(|client| async move {
                let answer = client
                    .configuration(vec![ConfigurationItem {
                        scope_uri: None,
                        section: Some(SECTION.into()),
                    }])
                    .await;
                answer
                    .iter()
                    .flatten()
                    .filter(|section| section.is_object())
                    .for_each(|section| session.configure(section));
            });
        }
    }

    fn configure(&self, value: &Value) {
        let settings = settings::read(value);
        for problem in settings.problems {
            show_message(MessageType::WARNING, problem);
        }
        let is_changed = self.handle(|state| {
            let is_changed =
                state.features != settings.features || state.options.editor != settings.config;
            (state.features, state.options.editor) = (settings.features, settings.config);
            state.publish_changes();
            is_changed
        });
        if is_changed != Ok(false) {
            self.look_again();
            self.shared.refresh_decorations();
        }
    }
}

pub fn paths_of(folders: &[WorkspaceFolder]) -> Vec<PathBuf> {
    folders.iter().filter_map(|folder| uri::to_path(folder.uri.as_str())).collect()
}

pub fn show_message(typ: MessageType, message: String) {
    transport::notify("window/showMessage", ShowMessageParams { typ, message });
}
