//! The editor's progress indicator, for a scan. Nothing is sent until the editor has the token.

use std::sync::atomic::{AtomicI32, Ordering};

use serde_json::{Value, json};

use super::state::State;
use super::transport;

pub struct Progress {
    token: i32,
    is_shown: bool,
    has_ended: bool,
    percentage: usize,
}

impl State {
    pub fn begin_progress(&mut self) {
        static TOKENS: AtomicI32 = AtomicI32::new(1);
        if let Some(progress) = &mut self.progress {
            progress.has_ended = false;
        } else if self.view.client.shows_progress {
            let token = TOKENS.fetch_add(1, Ordering::Relaxed);
            self.progress =
                Some(Progress { token, is_shown: false, has_ended: false, percentage: 0 });
            self.ask(
                "window/workDoneProgress/create",
                json!({ "token": token }),
                Self::show_progress,
            );
        }
    }

    pub fn advance_progress(&mut self, done: usize, all: usize) {
        let percentage = 100 * done / all;
        if let Some(progress) = self
            .progress
            .as_mut()
            .filter(|progress| progress.is_shown && progress.percentage < percentage)
        {
            progress.percentage = percentage;
            progress.send(json!({ "kind": "report", "message": format!("{done}/{all}"), "percentage": percentage }));
        }
    }

    pub fn end_progress(&mut self) {
        if let Some(progress) = self.progress.take_if(|progress| progress.is_shown) {
            progress.send(json!({ "kind": "end" }));
        } else if let Some(progress) = &mut self.progress {
            progress.has_ended = true;
        }
    }

    fn show_progress(&mut self, answer: Option<Value>) {
        let Some(progress) = self.progress.as_mut().filter(|_| answer.is_some()) else {
            self.progress = None;
            return;
        };
        progress.is_shown = true;
        progress.send(json!({ "kind": "begin", "title": "Scanning skills", "percentage": 0 }));
        if progress.has_ended {
            self.end_progress();
        }
    }
}

impl Progress {
    fn send(&self, value: Value) {
        transport::notify("$/progress", json!({ "token": self.token, "value": value }));
    }
}
