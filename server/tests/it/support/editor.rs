//! A client that drives the server over its streams, and applies its edits as an editor would.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use super::Project;

/// Only a failing test waits this long.
const TIMEOUT: Duration = Duration::from_secs(60);
const CURSOR: char = '█';

pub struct Editor {
    pub project: Project,
    /// `None` for a server in this process.
    pub server: Option<Child>,
    pub input: Option<Box<dyn Write>>,
    messages: Receiver<Value>,
    next_id: i64,
    /// The text and the version of each open file.
    pub buffers: BTreeMap<String, (String, i64)>,
    /// The last `publishDiagnostics` for each file.
    pub published: BTreeMap<String, Value>,
    /// Every other message from the server that nobody waited for.
    pub log: Vec<Value>,
    pub capabilities: Value,
    /// The result of every request from the server.
    pub answer: Value,
}

impl Editor {
    /// Initializes the server at the other end of the streams. `adjust` may change the parameters.
    pub fn connect(
        project: Project,
        input: impl Write + 'static,
        output: impl Read + Send + 'static,
        adjust: impl FnOnce(&mut Value),
    ) -> Self {
        let (sender, messages) = mpsc::channel();
        let mut output = BufReader::new(output);
        std::thread::spawn(move || {
            while read_message(&mut output).is_some_and(|message| sender.send(message).is_ok()) {}
        });
        let mut editor = Self {
            project,
            server: None,
            input: Some(Box::new(input)),
            messages,
            next_id: 0,
            buffers: BTreeMap::new(),
            published: BTreeMap::new(),
            log: Vec::new(),
            capabilities: Value::Null,
            answer: Value::Null,
        };
        let mut params = json!({
            "workspaceFolders": [{ "uri": editor.uri(""), "name": "repo" }],
            "capabilities": {
                "workspace": { "workspaceEdit": { "documentChanges": true, "resourceOperations": ["create", "rename"] } },
                "textDocument": {
                    "completion": { "completionItem": { "snippetSupport": true } },
                    "codeAction": { "resolveSupport": { "properties": ["edit"] } },
                    "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
                },
            },
        });
        adjust(&mut params);
        editor.capabilities = editor.request("initialize", params)["capabilities"].take();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, path: &str) -> String {
        self.project.uri(path)
    }

    pub fn path_of(&self, uri: &Value) -> String {
        let decode = |uri: &str| percent_decode_str(uri).decode_utf8().unwrap().into_owned();
        decode(uri.as_str().unwrap()).replacen(&(decode(&self.uri("")) + "/"), "", 1)
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.input.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send_body(&mut self, body: &[u8]) {
        self.send_bytes(&frame(body));
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_body(
            json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string().as_bytes(),
        );
    }

    /// The whole response, which may be an error.
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        let id = self.start_call(method, params);
        self.response(id)
    }

    /// Sends a request, and returns its id.
    pub fn start_call(&mut self, method: &str, params: Value) -> i64 {
        self.next_id += 1;
        let request =
            json!({ "jsonrpc": "2.0", "id": self.next_id, "method": method, "params": params });
        self.send_body(request.to_string().as_bytes());
        self.next_id
    }

    pub fn response(&mut self, id: i64) -> Value {
        let find = |editor: &Self| {
            editor.log.iter().position(|message| message["id"] == id && message["method"].is_null())
        };
        self.wait_until(|editor| find(editor).is_some());
        self.log.remove(find(self).unwrap())
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let mut response = self.call(method, params);
        assert!(response["error"].is_null(), "{method}: {response}");
        response["result"].take()
    }

    pub fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        while !is_done(self) {
            let mut message = self
                .messages
                .recv_timeout(TIMEOUT)
                .unwrap_or_else(|error| panic!("{error}; published: {:#?}", self.published));
            if message["method"] == "textDocument/publishDiagnostics" {
                self.published
                    .insert(self.path_of(&message["params"]["uri"]), message["params"].take());
                continue;
            } else if message["method"].is_string() && !message["id"].is_null() {
                self.send_body(
                    json!({ "jsonrpc": "2.0", "id": message["id"], "result": self.answer })
                        .to_string()
                        .as_bytes(),
                );
            }
            self.log.push(message);
        }
    }

    pub fn open(&mut self, path: &str) {
        self.open_with(path, &self.project.read(path));
    }

    /// Opens the file with this text, or replaces its text. Returns the position of any `█` in it.
    pub fn open_with(&mut self, path: &str, marked: &str) -> Value {
        let text = marked.replace(CURSOR, "");
        if self.buffers.contains_key(path) {
            self.change(path, json!({ "text": text }), text);
        } else {
            self.notify("textDocument/didOpen", json!({ "textDocument": { "uri": self.uri(path), "languageId": "plaintext", "version": 1, "text": text } }));
            self.buffers.insert(path.into(), (text, 1));
        }
        position_of(marked, marked.find(CURSOR).unwrap_or(0))
    }

    /// Sends one content change, after which the buffer has `text`.
    pub fn change(&mut self, path: &str, change: Value, text: String) {
        let version = self.buffers[path].1 + 1;
        self.buffers.insert(path.into(), (text, version));
        self.notify("textDocument/didChange", json!({ "textDocument": { "uri": self.uri(path), "version": version }, "contentChanges": [change] }));
    }

    pub fn close(&mut self, path: &str) {
        self.buffers.remove(path);
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(path) } }));
    }

    /// The diagnostics for the buffer's current version.
    pub fn diagnostics(&mut self, path: &str) -> Vec<Value> {
        self.wait_until(|editor| {
            editor.published.get(path).is_some_and(|last| last["version"] == editor.buffers[path].1)
        });
        self.published[path]["diagnostics"].as_array().unwrap().clone()
    }

    pub fn wait_for_rules(&mut self, path: &str, rules: &[&str]) {
        let has_them = |last: &Value| {
            last["diagnostics"].as_array().unwrap().iter().map(|found| &found["code"]).eq(rules)
        };
        self.wait_until(|editor| editor.published.get(path).is_some_and(has_them));
    }

    /// The parameters of a request at the first `needle` in the file, which this opens.
    pub fn at(&mut self, path: &str, needle: &str) -> Value {
        if !self.buffers.contains_key(path) {
            self.open(path);
        }
        let text = &self.buffers[path].0;
        let position =
            position_of(text, text.find(needle).unwrap_or_else(|| panic!("no {needle} in {text}")));
        self.at_position(path, position)
    }

    pub fn at_position(&self, path: &str, position: Value) -> Value {
        let context = json!({ "diagnostics": [], "includeDeclaration": false, "triggerKind": 1 });
        json!({ "textDocument": { "uri": self.uri(path) }, "position": position, "range": { "start": position, "end": position }, "context": context })
    }

    pub fn ask(&mut self, method: &str, path: &str, needle: &str) -> Value {
        let params = self.at(path, needle);
        self.request(&format!("textDocument/{method}"), params)
    }

    pub fn titles(&mut self, path: &str, needle: &str) -> Vec<String> {
        self.ask("codeAction", path, needle)
            .as_array()
            .unwrap()
            .iter()
            .map(|action| action["title"].as_str().unwrap().into())
            .collect()
    }

    /// Applies the code action at `needle` whose title starts with `title`.
    pub fn act(&mut self, path: &str, needle: &str, title: &str) {
        let actions = self.ask("codeAction", path, needle);
        let action = actions
            .as_array()
            .unwrap()
            .iter()
            .find(|action| action["title"].as_str().unwrap().starts_with(title));
        let action = self.request(
            "codeAction/resolve",
            action.unwrap_or_else(|| panic!("no {title} in {actions:#}")).clone(),
        );
        self.apply(&action["edit"]);
    }

    /// The edit, or the reason for refusing.
    pub fn rename(&mut self, path: &str, needle: &str, name: &str) -> Result<Value, String> {
        let mut params = self.at(path, needle);
        params["newName"] = name.into();
        let mut response = self.call("textDocument/rename", params);
        response["error"]["message"]
            .as_str()
            .map(String::from)
            .map_or_else(|| Ok(response["result"].take()), Err)
    }

    /// Applies a workspace edit, and saves what it touched.
    pub fn apply(&mut self, edit: &Value) {
        for step in edit["documentChanges"].as_array().unwrap() {
            match step["kind"].as_str() {
                Some("create") => {
                    assert!(
                        !self.project.path(&self.path_of(&step["uri"])).exists(),
                        "overwrites: {step}"
                    );
                    self.project.write(&self.path_of(&step["uri"]), "");
                }
                Some(_) => {
                    self.move_file(&self.path_of(&step["oldUri"]), &self.path_of(&step["newUri"]))
                }
                None => {
                    let path = self.path_of(&step["textDocument"]["uri"]);
                    let buffer = self.buffers.get(&path).cloned();
                    assert_eq!(
                        step["textDocument"]["version"].as_i64(),
                        buffer.as_ref().map(|buffer| buffer.1)
                    );
                    let text = apply_text_edits(
                        &buffer.clone().map_or_else(|| self.project.read(&path), |buffer| buffer.0),
                        &step["edits"],
                    );
                    self.project.write(&path, &text);
                    if buffer.is_some() {
                        self.open_with(&path, &text);
                    }
                }
            }
        }
    }

    /// The edit that goes with a move in the editor's explorer.
    pub fn will_rename(&mut self, from: &str, to: &str) -> Value {
        let files = json!([{ "oldUri": self.uri(from), "newUri": self.uri(to) }]);
        self.request("workspace/willRenameFiles", json!({ "files": files }))
    }

    pub fn move_file(&mut self, from: &str, to: &str) {
        std::fs::create_dir_all(self.project.path(to).parent().unwrap()).unwrap();
        std::fs::rename(self.project.path(from), self.project.path(to)).unwrap();
        let moved: Vec<String> = self
            .buffers
            .keys()
            .filter(|path| std::path::Path::new(path).starts_with(from))
            .cloned()
            .collect();
        moved.iter().for_each(|path| self.close(path));
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        if let Some(server) = &mut self.server {
            let _ = server.kill();
            let _ = server.wait();
        }
    }
}

/// The messages as a client sends them.
pub fn frames(messages: &[Value]) -> Vec<u8> {
    let bodies = messages.iter().map(Value::to_string);
    bodies.flat_map(|body| frame(body.as_bytes())).collect()
}

fn frame(body: &[u8]) -> Vec<u8> {
    [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat()
}

/// In UTF-16, for a text without lone CRs.
fn position_of(text: &str, offset: usize) -> Value {
    let line = text[..offset].rsplit('\n').next().unwrap();
    json!({ "line": text[..offset].matches('\n').count(), "character": line.encode_utf16().count() })
}

pub fn apply_text_edits(text: &str, edits: &Value) -> String {
    let offset = |position: &Value| {
        (0..=text.len())
            .find(|&at| text.is_char_boundary(at) && position_of(text, at) == *position)
            .unwrap()
    };
    let mut result = text.to_string();
    let mut limit = text.len();
    for edit in edits.as_array().unwrap().iter().rev() {
        let (start, end) = (offset(&edit["range"]["start"]), offset(&edit["range"]["end"]));
        assert!(end <= std::mem::replace(&mut limit, start), "edits overlap: {edits}");
        result.replace_range(start..end, edit["newText"].as_str().unwrap());
    }
    result
}

fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        output.read_line(&mut header).ok().filter(|read| *read > 0)?;
    }
    let length = header
        .strip_prefix("Content-Length: ")
        .expect("stdout has only frames")
        .trim()
        .parse()
        .unwrap();
    serde_json::from_reader(output.by_ref().take(length)).ok()
}
