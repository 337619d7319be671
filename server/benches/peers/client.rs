//! Just enough of an editor to type into any language server.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

pub struct Client {
    server: Child,
    output: BufReader<ChildStdout>,
    is_incremental: bool,
    has_scanned: bool,
    pub is_searching: bool,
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

impl Client {
    pub fn start(program: &Path, root: &Path, settings: Value) -> Self {
        let mut server = Command::new(program)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut client =
            Self { server, output, is_incremental: false, has_scanned: false, is_searching: false };
        let params = json!({ "rootUri": uri(root), "capabilities": { "window": { "workDoneProgress": true } }, "initializationOptions": settings });
        client.send(json!({ "id": 1, "method": "initialize", "params": params }));
        let sync = &client.wait_for(|message| message["result"].is_object())["result"]["capabilities"]
            ["textDocumentSync"];
        client.is_incremental = *sync == 2 || sync["change"] == 2;
        client.send(json!({ "method": "initialized", "params": {} }));
        client
    }

    pub fn id(&self) -> u32 {
        self.server.id()
    }

    /// Opens a file with the cursor in the middle of its text.
    pub fn open(&mut self, file: &Path) -> Cursor {
        self.open_at(file, |text| text.ceil_char_boundary(text.len() / 2))
    }

    /// Opens a file with the cursor at the end of the line that `find` picks.
    pub fn open_at(&mut self, file: &Path, find: impl Fn(&str) -> usize) -> Cursor {
        let text = std::fs::read_to_string(file).unwrap();
        let offset = find(&text) + text[find(&text)..].find(['\r', '\n']).unwrap_or(0);
        let (line, column) = (
            text[..offset].matches('\n').count(),
            text[..offset].rsplit('\n').next().unwrap().encode_utf16().count(),
        );
        let cursor = Cursor { uri: uri(file), text, version: 1, offset, line, column };
        let document = json!({ "uri": cursor.uri, "languageId": "markdown", "version": 1, "text": cursor.text });
        self.send(
            json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }),
        );
        self.wait_for_diagnostics(&cursor);
        cursor
    }

    pub fn close(&mut self, file: &Path) {
        self.send(json!({ "method": "textDocument/didClose", "params": { "textDocument": { "uri": uri(file) } } }));
    }

    pub fn type_key(&mut self, cursor: &mut Cursor, key: char) {
        self.edit(cursor, 0, &key.to_string());
    }

    pub fn erase_key(&mut self, cursor: &mut Cursor) {
        self.edit(cursor, 1, "");
    }

    /// Asks for the references to the skill's name, without waiting for them.
    pub fn start_search(&mut self, cursor: &Cursor) {
        let params = json!({ "textDocument": { "uri": cursor.uri }, "position": { "line": 1, "character": 7 }, "context": { "includeDeclaration": true } });
        self.is_searching = true;
        self.send(json!({ "id": "search", "method": "textDocument/references", "params": params }));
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
            self.is_searching &= message["id"] != "search";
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

/// A figure from `/proc`; not a number on other systems.
pub fn memory_mb(process: u32, key: &str) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let kilobytes = status
        .split(key)
        .nth(1)
        .and_then(|rest| rest.split_whitespace().nth(1)?.parse::<f64>().ok());
    kilobytes.map_or(f64::NAN, |kilobytes| kilobytes / 1024.0)
}

/// How often the threads of a process have gone to sleep, on Linux.
pub fn wake_ups(process: u32) -> f64 {
    let tasks = std::fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let count = |task: std::fs::DirEntry| {
        let status = std::fs::read_to_string(task.path().join("status")).ok()?;
        status
            .split("\nvoluntary_ctxt_switches:")
            .nth(1)?
            .split_whitespace()
            .next()?
            .parse::<f64>()
            .ok()
    };
    tasks.filter_map(count).sum()
}

fn uri(path: &Path) -> String {
    format!("file://{}", path.display())
}
