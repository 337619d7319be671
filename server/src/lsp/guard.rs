//! Repairs or rejects each incoming frame. tower-lsp stops reading at the first one that it cannot decode.

use std::io::BufRead;
use std::sync::Arc;

use dashmap::DashMap;
use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp_server::jsonrpc::{Error, Id, Request, Response};

use super::frames::{self, Frame};
use super::uri;
use crate::host;
use crate::spec::limits::MESSAGE_BYTES;

/// Takes the place of a bad frame. Its parameter is the error to answer with.
pub const REJECTED: &str = "$/skill-lsp/rejected";

/// For an opened document whose URI was repaired: the URI as the editor sent it, by the repaired one.
pub type RawUris = Arc<DashMap<String, String>>;

#[derive(Default)]
pub struct Guard {
    pub raw_uris: RawUris,
    saw_shutdown: bool,
    saw_exit: bool,
}

impl Guard {
    /// A well-formed frame, or `None` at the end of input. `exit` ends the input too, because
    /// tower-lsp would cancel the requests before it.
    pub fn next_frame(&mut self, input: &mut impl BufRead) -> Option<Vec<u8>> {
        let body = match frames::read(input)? {
            Frame::Body(body) => self.repair_message(&body),
            Frame::TooLarge => Err(Error {
                message: format!("the message is over the limit of {} MiB", MESSAGE_BYTES >> 20)
                    .into(),
                ..Error::invalid_request()
            }),
        };
        let body = body.unwrap_or_else(|error| {
            host::warn(&format!("dropped a message: {}", error.message));
            Request::build(REJECTED).params(json!(error)).finish().to_string()
        });
        (!self.saw_exit).then(|| frames::frame(body.as_bytes()))
    }

    /// 1 for `exit` without `shutdown`, as the protocol asks.
    pub fn exit_status(&self) -> u8 {
        u8::from(self.saw_exit && !self.saw_shutdown)
    }

    fn repair_message(&mut self, body: &[u8]) -> Result<String, Error> {
        let lenient =
            |_| serde_json::from_str(&without_lone_surrogates(&String::from_utf8_lossy(body)));
        let parsed = serde_json::from_slice(body).or_else(lenient);
        let Value::Object(mut message) = parsed.map_err(|_| Error::parse_error())? else {
            return Err(Error::invalid_request());
        };
        let Some(Value::String(method)) = message.swap_remove("method") else {
            message.insert("jsonrpc".into(), "2.0".into());
            let response = Response::deserialize(&message).map_err(|_| Error::invalid_request())?;
            return Ok(json!(response).to_string());
        };
        let id = message.get("id").map(Id::deserialize).transpose();
        let id = id.map_err(|_| Error::invalid_request())?;
        self.saw_shutdown |= method == "shutdown" && id.is_some();
        self.saw_exit |= method == "exit" && id.is_none();
        let params = self.repair_params(&method, message.swap_remove("params"));
        let mut request = Request::build(method).params(params);
        if let Some(id) = id {
            request = request.id(id);
        }
        serde_json::to_string(&request.finish()).map_err(|_| Error::invalid_request())
    }

    /// Gives the parameters the form that the protocol's types demand.
    fn repair_params(&self, method: &str, params: Option<Value>) -> Value {
        let mut params = params.filter(Value::is_object).unwrap_or_else(|| json!({}));
        match method {
            "shutdown" => return Value::Null,
            "initialize" => params = lenient_initialize(params),
            "workspace/didChangeConfiguration" => params["settings"] = params["settings"].take(),
            "textDocument/didOpen" => {
                let raw = params["textDocument"]["uri"].as_str().unwrap_or_default();
                if let Some(repaired) = uri::repair(raw) {
                    self.raw_uris.insert(repaired, raw.into());
                }
            }
            _ => {}
        }
        repair_uris_and_positions(&mut params);
        params
    }
}

/// The typed capabilities refuse values that editors do send, such as an unknown markup kind.
/// So the editor's description of itself travels untyped, under `experimental`.
fn lenient_initialize(mut params: Value) -> Value {
    let root = [json!({ "uri": params["rootUri"] })];
    let listed = params["workspaceFolders"].as_array().filter(|folders| !folders.is_empty());
    let uris =
        listed.map_or(&root[..], Vec::as_slice).iter().filter_map(|folder| folder["uri"].as_str());
    let uris = uris.filter_map(uri::to_path).filter_map(|path| uri::from_path(&path));
    let folders: Value = uris.map(|uri| json!({ "uri": uri, "name": "" })).collect();
    let editor = json!({ "capabilities": params["capabilities"].take(), "clientInfo": params["clientInfo"].take() });
    json!({
        "workspaceFolders": folders,
        "initializationOptions": params["initializationOptions"].take(),
        "capabilities": { "experimental": editor },
    })
}

/// The protocol's types refuse a URI with a raw space or bracket, and a position beyond 32 bits.
fn repair_uris_and_positions(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(repair_uris_and_positions),
        Value::Object(fields) => {
            for (key, value) in fields {
                match (key.as_str(), value) {
                    ("uri", Value::String(text)) => {
                        if let Some(repaired) = uri::repair(text) {
                            *text = repaired;
                        }
                    }
                    ("line" | "character", Value::Number(number)) => {
                        *number = (number.as_f64().unwrap_or(0.0) as u32).into()
                    }
                    (_, value) => repair_uris_and_positions(value),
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
