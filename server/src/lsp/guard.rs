//! Turns input into messages. A bad frame costs only itself, and what can be repaired is.

use std::io::BufRead;

use lsp_server::{ErrorCode, Message, Notification, Request, Response, ResponseError};
use serde::Deserialize;
use serde_json::Value;

use super::frames::{self, Frame};
use super::uri;
use crate::spec::limits::MESSAGE_BYTES;

/// Where a `didOpen` keeps its URI as the client wrote it, legal or not.
pub(super) const SPELLING: &str = "spelling";

#[derive(Default)]
pub struct Guard {}

impl Guard {
    /// Hands on each message as a well-formed frame, or else why it is dropped.
    pub fn pump(
        &self,
        input: &mut impl BufRead,
        mut deliver: impl FnMut(Result<Vec<u8>, ResponseError>),
    ) {
        while let Some(verdict) = read(input) {
            deliver(verdict.and_then(|message| {
                let mut frame = Vec::new();
                message.write(&mut frame).map_err(|_| invalid_request())?;
                Ok(frame)
            }));
        }
    }
}

/// The next message, or why it is dropped. `None` at the end of input.
pub(super) fn read(input: &mut impl BufRead) -> Option<Result<Message, ResponseError>> {
    Some(match frames::read(input)? {
        Frame::Body(body) => parse(&body),
        Frame::TooLarge => {
            let message = format!("the message is over the limit of {} MiB", MESSAGE_BYTES >> 20);
            Err(error(ErrorCode::InvalidRequest, message))
        }
    })
}

pub(super) fn error(code: ErrorCode, message: impl Into<String>) -> ResponseError {
    ResponseError { code: code as i32, message: message.into(), data: None }
}

fn invalid_request() -> ResponseError {
    error(ErrorCode::InvalidRequest, "Invalid request")
}

fn parse(body: &[u8]) -> Result<Message, ResponseError> {
    let lenient =
        |_| serde_json::from_str(&without_lone_surrogates(&String::from_utf8_lossy(body)));
    let parsed = serde_json::from_slice(body).or_else(lenient);
    let mut message: Value = parsed.map_err(|_| error(ErrorCode::ParseError, "Parse error"))?;
    let mut params = message.get_mut("params").map(Value::take).unwrap_or_default();
    if message["method"] == "textDocument/didOpen" && params.is_object() {
        params[SPELLING] = params["textDocument"]["uri"].clone();
    }
    repair(&mut params);
    let read = match (message.get("method"), message.get("id")) {
        (Some(_), Some(_)) => {
            Request::deserialize(message).map(|request| Request { params, ..request }.into())
        }
        (Some(_), None) => Notification::deserialize(message)
            .map(|notification| Notification { params, ..notification }.into()),
        (None, _) => Response::deserialize(message).map(Message::from),
    };
    read.map_err(|_| invalid_request())
}

/// The protocol's types refuse a URI with a raw space or bracket, and a position beyond 32 bits.
fn repair(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(repair),
        Value::Object(fields) => {
            for (key, value) in fields {
                match (key.as_str(), value) {
                    ("uri" | "rootUri" | "scopeUri", Value::String(spelling)) => {
                        if let Some(repaired) = uri::repair(spelling) {
                            *spelling = repaired;
                        }
                    }
                    ("line" | "character", Value::Number(number)) => {
                        *number = (number.as_f64().unwrap_or(0.0) as u32).into()
                    }
                    (_, value) => repair(value),
                }
            }
        }
        _ => {}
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
