//! The editor's progress indicator, for a scan. It ends when it is dropped.

use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::{Value, json};
use tower_lsp_server::ls_types::ProgressToken;

use super::shared::Shared;
use super::transport;

const PATIENCE: Duration = Duration::from_millis(200);

pub struct Progress {
    token: Option<i32>,
    percentage: usize,
}

impl Progress {
    /// Shows nothing unless it is wanted and the editor agrees.
    pub fn begin(shared: &Shared, is_wanted: bool) -> Self {
        static TOKENS: AtomicI32 = AtomicI32::new(1);
        let token = (is_wanted && shared.with(|state| state.abilities.shows_progress))
            .then(|| TOKENS.fetch_add(1, Ordering::Relaxed));
        let is_created = |token: &i32| {
            let (token, (sender, answer)) = (ProgressToken::Number(*token), mpsc::channel());
            shared.ask(|client| async move {
                sender.send(client.create_work_done_progress(token).await.is_ok())
            });
            // A busy editor handles messages in order, and so will know the token in time.
            answer.recv_timeout(PATIENCE).unwrap_or(true)
        };
        let progress = Self { token: token.filter(is_created), percentage: 0 };
        progress.send(json!({ "kind": "begin", "title": "Scanning skills", "percentage": 0 }));
        progress
    }

    pub fn advance(&mut self, done: usize, all: usize) {
        let percentage = 100 * done / all;
        if std::mem::replace(&mut self.percentage, percentage) != percentage {
            self.send(json!({ "kind": "report", "message": format!("{done}/{all}"), "percentage": percentage }));
        }
    }

    fn send(&self, value: Value) {
        if let Some(token) = self.token {
            transport::notify("$/progress", json!({ "token": token, "value": value }));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.send(json!({ "kind": "end" }));
    }
}
