//! Stands before the protocol library, which would end on a bad frame and drop a message for a raw URI.

use std::io::BufRead;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::mpsc;
use tower_lsp_server::jsonrpc::{Error, Id, Request, Response};

use super::frames::{self, Frame};
use super::{transport, uri};
use crate::spec::limits::MESSAGE_BYTES;

/// Room for a client that sends a long burst before it reads anything.
const MESSAGES_QUEUED: usize = 1 << 15;
/// After the last message, how long the server may be silent before it is ended.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Guard {
    has_shut_down: AtomicBool,
    has_exited: AtomicBool,
    /// How the client spelled each repaired URI of a document that it is opening.
    spellings: Mutex<FxHashMap<String, String>>,
}

pub(super) fn start() -> (transport::Input, Arc<Guard>) {
    let (sender, receiver) = mpsc::channel(MESSAGES_QUEUED);
    let guard = Arc::new(Guard::default());
    let own = guard.clone();
    std::thread::spawn(move || {
        own.pump(&mut std::io::stdin().lock(), |verdict| match verdict {
            Ok(frame) => _ = sender.blocking_send(frame),
            Err(error) => {
                tracing::warn!("dropped a message: {}", error.message);
                transport::send(&Response::from_error(Id::Null, error));
            }
        });
        drop(sender);
        wait_for_silence();
        std::process::exit(own.exit_status().into());
    });
    (transport::Input::new(receiver), guard)
}

fn wait_for_silence() {
    let mut seen = None;
    while seen.replace(transport::MESSAGES_WRITTEN.load(Ordering::Relaxed)) != seen {
        std::thread::sleep(PATIENCE);
    }
}

impl Guard {
    /// Hands on each message as a frame that the library accepts, or else why it is dropped.
    pub fn pump(&self, input: &mut impl BufRead, mut deliver: impl FnMut(Result<Vec<u8>, Error>)) {
        while !self.has_exited.load(Ordering::Relaxed) {
            deliver(match frames::read(input) {
                Some(Frame::Body(body)) => self.admit(&body),
                Some(Frame::TooLarge) => {
                    let message =
                        format!("the message is over the limit of {} MiB", MESSAGE_BYTES >> 20);
                    Err(Error { message: message.into(), ..Error::invalid_request() })
                }
                None => return,
            });
        }
    }

    /// 1 for `exit` without `shutdown`, as the protocol asks.
    pub fn exit_status(&self) -> u8 {
        u8::from(
            self.has_exited.load(Ordering::Relaxed) && !self.has_shut_down.load(Ordering::Relaxed),
        )
    }

    pub fn take_spelling(&self, repaired: &str) -> String {
        self.spellings
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .remove(repaired)
            .unwrap_or_else(|| repaired.into())
    }

    fn admit(&self, body: &[u8]) -> Result<Vec<u8>, Error> {
        let lenient =
            |_| serde_json::from_str(&without_lone_surrogates(&String::from_utf8_lossy(body)));
        let mut message: Value =
            serde_json::from_slice(body).or_else(lenient).map_err(|_| Error::parse_error())?;
        let fields = message.as_object_mut().ok_or_else(Error::invalid_request)?;
        let mut params = fields.remove("params");
        let is_valid = match fields.get("method") {
            Some(_) => Request::deserialize(&message).is_ok(),
            None => Response::deserialize(&message).is_ok(),
        };
        match message["method"].as_str() {
            _ if !is_valid => return Err(Error::invalid_request()),
            Some(method @ ("shutdown" | "exit")) => {
                if method == "exit" { &self.has_exited } else { &self.has_shut_down }
                    .store(true, Ordering::Relaxed);
                params = None;
            }
            method => params
                .iter_mut()
                .for_each(|params| self.repair(params, method == Some("textDocument/didOpen"))),
        }
        if let Some(params) = params {
            message["params"] = params;
        }
        serde_json::to_vec(&message)
            .map(|body| frames::frame(&body))
            .map_err(|_| Error::parse_error())
    }

    fn repair(&self, value: &mut Value, is_opening: bool) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.repair(item, is_opening)),
            Value::Object(fields) => {
                for (key, value) in fields {
                    match (key.as_str(), value) {
                        ("uri" | "rootUri" | "scopeUri", Value::String(spelling)) => {
                            self.repair_uri(spelling, is_opening)
                        }
                        ("line" | "character", Value::Number(number)) => {
                            *number = (number.as_f64().unwrap_or(0.0) as u32).into()
                        }
                        (_, value) => self.repair(value, is_opening),
                    }
                }
            }
            _ => {}
        }
    }

    fn repair_uri(&self, spelling: &mut String, is_opening: bool) {
        let Some(repaired) = uri::repair(spelling) else { return };
        let original = std::mem::replace(spelling, repaired.clone());
        if is_opening {
            self.spellings
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .insert(repaired, original);
        }
    }
}

/// U+FFFD is one UTF-16 unit too, so the positions of later edits still hold.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut result = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(at) = rest.find('\\') {
        result.push_str(&rest[..at]);
        rest = &rest[at..];
        let (len, replacement) = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => (12, None),
            (Some(0xd800..=0xdfff), _) => (6, Some("\\ufffd")),
            _ => (rest.ceil_char_boundary(2), None),
        };
        result.push_str(replacement.unwrap_or(&rest[..len]));
        rest = &rest[len..];
    }
    result + rest
}
