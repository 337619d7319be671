//! Just enough of an editor to type into any language server.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::inputs;
use crate::measure::milliseconds;

pub struct Client {
    server: Child,
    output: BufReader<ChildStdout>,
    is_incremental: bool,
    has_scanned: bool,
    last_request: i64,
    last_response: i64,
}

/// The end of a line in an open file.
pub struct Cursor {
    uri: String,
    text: String,
    version: i64,
    offset: usize,
    line: usize,
    column: usize,
}

impl Cursor {
    /// Parameters that suit any request about the first `needle` in the file.
    pub fn params_at(&self, needle: &str) -> Value {
        self.params_at_offset(self.text.find(needle).unwrap())
    }

    pub fn params_at_offset(&self, offset: usize) -> Value {
        let (line, character) = line_and_column(&self.text, offset);
        let position = json!({ "line": line, "character": character });
        json!({
            "textDocument": { "uri": self.uri },
            "position": position,
            "range": { "start": position, "end": position },
            "context": { "diagnostics": [], "includeDeclaration": true, "triggerKind": 1 },
        })
    }
}

impl Client {
    /// Returns once the server has answered `initialize`.
    pub fn start(mut command: Command, root: &Path, settings: Value) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut client = Self {
            server,
            output,
            is_incremental: false,
            has_scanned: false,
            last_request: 0,
            last_response: 0,
        };
        let edits = json!({ "documentChanges": true, "resourceOperations": ["create", "rename"] });
        let actions = json!({
            "codeActionLiteralSupport": { "codeActionKind": { "valueSet": [] } },
            "resolveSupport": { "properties": ["edit"] },
        });
        let capabilities = json!({
            "window": { "workDoneProgress": true },
            "workspace": { "workspaceEdit": edits },
            "textDocument": { "codeAction": actions },
        });
        let params = json!({
            "rootUri": uri(root),
            "capabilities": capabilities,
            "initializationOptions": settings,
        });
        let sync = &client.request("initialize", params)["capabilities"]["textDocumentSync"];
        client.is_incremental = *sync == 2 || sync["change"] == 2;
        client.send(json!({ "method": "initialized", "params": {} }));
        client
    }

    pub fn id(&self) -> u32 {
        self.server.id()
    }

    /// Opens a file with the cursor in the middle of its text.
    pub fn open(&mut self, file: &Path) -> Cursor {
        let text = inputs::read(file);
        self.open_with(file, &text, text.ceil_char_boundary(text.len() / 2))
    }

    /// Opens a file with this text, and the cursor at the end of the line that has `offset`.
    pub fn open_with(&mut self, file: &Path, text: &str, offset: usize) -> Cursor {
        let offset = offset + text[offset..].find(['\r', '\n']).unwrap_or(0);
        let (line, column) = line_and_column(text, offset);
        let cursor = Cursor { uri: uri(file), text: text.into(), version: 1, offset, line, column };
        let document =
            json!({ "uri": cursor.uri, "languageId": "markdown", "version": 1, "text": text });
        self.send(
            json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }),
        );
        self.wait_for_diagnostics(&cursor);
        cursor
    }

    pub fn close(&mut self, file: &Path) {
        let params = json!({ "textDocument": { "uri": uri(file) } });
        self.send(json!({ "method": "textDocument/didClose", "params": params }));
    }

    pub fn type_key(&mut self, cursor: &mut Cursor, key: char) {
        self.edit(cursor, 0, &key.to_string());
    }

    /// Milliseconds for typing one key, which is then erased.
    pub fn keystroke(&mut self, cursor: &mut Cursor) -> f64 {
        let time = milliseconds(|| self.type_key(cursor, 'x'));
        self.edit(cursor, 1, "");
        time
    }

    /// The result. An error ends the benchmark, since its time would mean nothing.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.start_request(method, params);
        self.wait_for(|message| response_id(message) == Some(id))["result"].take()
    }

    pub fn start_request(&mut self, method: &str, params: Value) -> i64 {
        self.last_request += 1;
        let mut request = json!({ "id": self.last_request, "method": method });
        if !params.is_null() {
            request["params"] = params;
        }
        self.send(request);
        self.last_request
    }

    pub fn is_awaiting_response(&self) -> bool {
        self.last_response < self.last_request
    }

    pub fn wait_for_scan(&mut self) {
        if !self.has_scanned {
            self.wait_for(|message| message["params"]["value"]["kind"] == "end");
        }
    }

    /// Replaces ASCII characters before the cursor, and waits for the diagnostics.
    fn edit(&mut self, cursor: &mut Cursor, erased: usize, typed: &str) {
        let [start, end] = [cursor.column - erased, cursor.column]
            .map(|column| json!({ "line": cursor.line, "character": column }));
        cursor.text.replace_range(cursor.offset - erased..cursor.offset, typed);
        (cursor.offset, cursor.column) =
            (cursor.offset + typed.len() - erased, cursor.column + typed.len() - erased);
        cursor.version += 1;
        let change = if self.is_incremental {
            json!({ "range": { "start": start, "end": end }, "text": typed })
        } else {
            json!({ "text": cursor.text })
        };
        let params = json!({ "textDocument": { "uri": cursor.uri, "version": cursor.version }, "contentChanges": [change] });
        self.send(json!({ "method": "textDocument/didChange", "params": params }));
        self.wait_for_diagnostics(cursor);
    }

    fn wait_for_diagnostics(&mut self, cursor: &Cursor) {
        self.wait_for(|message| {
            let params = &message["params"];
            params["diagnostics"].is_array()
                && params["uri"] == cursor.uri
                && params["version"].as_i64().is_none_or(|version| version == cursor.version)
        });
    }

    fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.read();
            self.has_scanned |= message["params"]["value"]["kind"] == "end";
            assert!(message["error"].is_null(), "{message}");
            self.last_response = response_id(&message).unwrap_or(self.last_response);
            if is_wanted(&message) {
                return message;
            } else if message["method"].is_string() && !message["id"].is_null() {
                self.send(json!({ "id": message["id"], "result": null }));
            }
        }
    }

    fn read(&mut self) -> Value {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert!(self.output.read_line(&mut header).unwrap() > 0, "the server has ended");
        }
        let mut body = vec![0; header.split_whitespace().nth(1).unwrap().parse().unwrap()];
        self.output.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        self.server
            .stdin
            .as_mut()
            .unwrap()
            .write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
            .unwrap();
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

fn response_id(message: &Value) -> Option<i64> {
    message["id"].as_i64().filter(|_| message["method"].is_null())
}

fn line_and_column(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..offset];
    (before.matches('\n').count(), before.rsplit('\n').next().unwrap().encode_utf16().count())
}

pub fn uri(path: &Path) -> String {
    const ENCODED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.');
    format!("file://{}", utf8_percent_encode(path.to_str().unwrap(), ENCODED))
}
