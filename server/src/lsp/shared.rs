//! The handle through which handlers and background threads reach the state and the editor.

use std::sync::{Arc, Mutex, PoisonError};

use tokio::runtime::Handle;
use tower_lsp_server::Client;

use super::state::State;

#[derive(Clone)]
pub struct Shared {
    state: Arc<Mutex<State>>,
    client: Client,
    runtime: Handle,
}

impl Shared {
    pub fn new(state: State, client: Client) -> Self {
        Self { state: Arc::new(Mutex::new(state)), client, runtime: Handle::current() }
    }

    /// A panic under the lock costs that one call.
    pub fn with<T>(&self, act: impl FnOnce(&mut State) -> T) -> T {
        act(&mut self.state.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Talks to the editor in a task of its own. A handler that waited for an answer could deadlock.
    pub fn ask<F: Future<Output: Send> + Send + 'static>(
        &self,
        conversation: impl FnOnce(Client) -> F,
    ) {
        self.runtime.spawn(conversation(self.client.clone()));
    }

    /// Asks the editor to fetch hints and lenses again, since they depend on files and settings.
    pub fn refresh_decorations(&self) {
        let abilities = self.with(|state| state.abilities);
        if abilities.refreshes_hints {
            self.ask(|client| async move { client.inlay_hint_refresh().await });
        }
        if abilities.refreshes_lenses {
            self.ask(|client| async move { client.code_lens_refresh().await });
        }
    }
}
