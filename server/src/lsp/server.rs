//! The main path. It reads each message and handles it to its end, so edits stay in order. What
//! takes long goes to other threads, with a snapshot.

use std::io::BufRead;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::ExitCode;

use lsp_server::{ErrorCode, Message, Request, Response};
use serde_json::json;

use super::state::{Shared, State};
use super::workers::Workers;
use super::{capabilities, guard, notifications, requests, transport};
use crate::host;

pub struct Server {
    pub shared: Shared,
    pub workers: Workers,
    has_shut_down: bool,
}

/// The status is 1 for `exit` without `shutdown`, as the protocol asks.
pub fn run(input: &mut impl BufRead, config_file: Option<PathBuf>) -> ExitCode {
    let mut server: Option<Server> = None;
    let mut status = ExitCode::SUCCESS;
    while let Some(verdict) = guard::read(input) {
        match (verdict, &mut server) {
            (Err(error), _) => {
                host::warn(&format!("dropped a message: {}", error.message));
                transport::send(json!({ "id": null, "error": error }));
            }
            (Ok(Message::Notification(notification)), _) if notification.method == "exit" => {
                if !server.as_ref().is_some_and(|server| server.has_shut_down) {
                    status = ExitCode::FAILURE;
                }
                break;
            }
            (Ok(message), Some(server)) => server.handle(message),
            (Ok(Message::Request(request)), None) => {
                server = Server::initialize(request, &config_file)
            }
            (Ok(_), None) => {}
        }
    }
    if let Some(server) = server {
        server.workers.finish();
    }
    status
}

impl Server {
    fn initialize(
        Request { id, method, params }: Request,
        config_file: &Option<PathBuf>,
    ) -> Option<Self> {
        if method != "initialize" {
            let code = ErrorCode::ServerNotInitialized as i32;
            transport::send(Response::new_err(id, code, "Server not initialized".into()));
            return None;
        }
        let state = State::new(&params, config_file.clone());
        let result = json!({
            "capabilities": capabilities::offered(&state.view.client),
            "serverInfo": { "name": "skill-lsp", "version": env!("CARGO_PKG_VERSION") },
        });
        transport::send(Response::new_ok(id, result));
        let shared = Shared::new(state);
        Some(Self { workers: Workers::new(shared.clone()), shared, has_shut_down: false })
    }

    /// A panic costs that one message.
    fn handle(&mut self, message: Message) {
        let id = match &message {
            Message::Request(request) => Some(request.id.clone()),
            _ => None,
        };
        if catch_unwind(AssertUnwindSafe(|| self.dispatch(message))).is_err()
            && let Some(id) = id
        {
            transport::send(Response { id, response_result: Err(requests::failure()) });
        }
        self.shared.lock().watch_what_is_new();
    }

    fn dispatch(&mut self, message: Message) {
        match message {
            Message::Request(Request { id, method, .. })
                if self.has_shut_down || method == "initialize" =>
            {
                let code = ErrorCode::InvalidRequest as i32;
                transport::send(Response::new_err(id, code, "Invalid request".into()));
            }
            Message::Request(Request { id, method, .. }) if method == "shutdown" => {
                self.has_shut_down = true;
                self.workers.finish();
                transport::send(Response::new_ok(id, ()));
            }
            Message::Request(request) => requests::handle(self, request),
            Message::Notification(_) if self.has_shut_down => {}
            Message::Notification(notification) => notifications::handle(self, notification),
            Message::Response(response) => self.shared.lock().receive(response),
        }
    }
}
