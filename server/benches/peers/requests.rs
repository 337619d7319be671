//! The time of every request that the server answers.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::client::{Client, Cursor, uri};
use crate::inputs;
use crate::measure::{isolated, median, milliseconds, print_header, with_home};
use crate::sample::Sample;

const HOME_SKILLS: usize = 300;
const MIN_REPEATS: usize = 3;
const MAX_REPEATS: usize = 50;
const TIME_FOR_REPEATS: Duration = Duration::from_millis(500);
/// Added to the buffer, so that there is something to fix.
const UNKNOWN_FIELD: &str = "harbour: Dover";
const NEW_NAME: &str = "renamed-for-timing";

/// A method, what it is asked about, and how to get its parameters.
type Request = (&'static str, &'static str, fn(&mut Editor) -> Value);

const HOVER: Request = ("textDocument/hover", "on a path", |editor| editor.at_reference());
const CODE_LENS: Request = ("textDocument/codeLens", "", |editor| editor.at_name());
const SKILLS: Request = ("skill-lsp/skills", "", |_| json!({ "client": "claude-code" }));

const REQUESTS: &[Request] = &[
    ("textDocument/completion", "in a path", |editor| editor.at_reference()),
    HOVER,
    ("textDocument/hover", "on `---`", |editor| editor.cursor.params_at("---")),
    ("textDocument/definition", "of a path", |editor| editor.at_reference()),
    ("textDocument/documentLink", "", |editor| editor.at_name()),
    ("textDocument/documentSymbol", "", |editor| editor.at_name()),
    ("textDocument/foldingRange", "", |editor| editor.at_name()),
    ("textDocument/inlayHint", "for the whole file", |editor| {
        let mut params = editor.cursor.params_at("---");
        params["range"]["end"]["line"] = editor.text.lines().count().into();
        params
    }),
    CODE_LENS,
    ("workspace/executeCommand", "of the lens", |editor| {
        editor.client.request(CODE_LENS.0, editor.at_name())[0]["command"].take()
    }),
    ("textDocument/codeAction", "on an unknown field", |editor| {
        editor.cursor.params_at(UNKNOWN_FIELD)
    }),
    ("textDocument/codeAction", "on a heading", |editor| editor.at_heading()),
    ("codeAction/resolve", "of an extraction", |editor| {
        let actions = editor.client.request("textDocument/codeAction", editor.at_heading());
        let mut actions = actions.as_array().unwrap().iter();
        actions.find(|action| action["kind"] == "refactor.extract").unwrap().clone()
    }),
    ("textDocument/references", "to the skill", |editor| editor.at_name()),
    ("textDocument/references", "to a file", |editor| editor.at_reference()),
    ("textDocument/prepareRename", "of the skill", |editor| editor.at_name()),
    ("textDocument/rename", "of the skill", |editor| {
        let mut params = editor.at_name();
        params["newName"] = NEW_NAME.into();
        params
    }),
    ("workspace/willRenameFiles", "of a bundled file", |editor| {
        let old = editor.sample.folder().join(&editor.sample.reference);
        let new = old.with_file_name(format!("{NEW_NAME}.md"));
        json!({ "files": [{ "oldUri": uri(&old), "newUri": uri(&new) }] })
    }),
    ("workspace/symbol", "", |editor| json!({ "query": editor.sample.name() })),
    SKILLS,
    (
        "skill-lsp/newSkill",
        "",
        |editor| json!({ "parent": uri(editor.sample.folder().parent().unwrap()), "name": NEW_NAME }),
    ),
];

pub fn every_request(server: &Path, samples: &[Sample; 2]) {
    print_header(&["Request (ms)", "Small, first", "Small, again", "Large, first", "Large, again"]);
    let once = |method: &str, [small, large]: [f64; 2]| {
        println!("| `{method}` | {small:.2} | | {large:.2} | |");
    };
    let mut editors = samples.each_ref().map(|sample| Editor::open(isolated(server), sample));
    once("initialize", editors.each_ref().map(|editor| editor.start_up));
    for request in REQUESTS {
        print_row(request, &mut editors);
    }
    once(
        "shutdown",
        editors.map(|mut own| milliseconds(|| drop(own.client.request("shutdown", Value::Null)))),
    );
}

/// The small repository, with and without skills of the large one in the home folder.
pub fn with_a_full_home_folder(server: &Path, [small, large]: &[Sample; 2]) {
    let home = TempDir::with_prefix("bench").unwrap();
    let folders = large.skills.iter().filter_map(|file| file.parent());
    let by_name: BTreeMap<_, _> = folders.map(|own| (own.file_name().unwrap(), own)).collect();
    assert!(by_name.len() >= HOME_SKILLS, "the large repository has too few skills");
    for (name, folder) in by_name.into_iter().take(HOME_SKILLS) {
        inputs::copy_folder(folder, &home.path().join(".claude/skills").join(name));
    }
    let [first, again] = ["first", "again"].map(|when| format!("{HOME_SKILLS}, {when}"));
    print_header(&["Skills in the home folder (ms)", "0, first", "0, again", &first, &again]);
    let commands = [isolated(server), with_home(server, home.path())];
    let mut editors = commands.map(|command| Editor::open(command, small));
    for request in [HOVER, CODE_LENS, SKILLS] {
        print_row(&request, &mut editors);
    }
}

fn print_row(request: &Request, editors: &mut [Editor; 2]) {
    let cells = editors.each_mut().map(|editor| {
        let (first, started, mut repeats) = (editor.time(request), Instant::now(), Vec::new());
        while repeats.len() < MIN_REPEATS
            || repeats.len() < MAX_REPEATS && started.elapsed() < TIME_FOR_REPEATS
        {
            repeats.push(editor.time(request));
        }
        format!("{first:.2} | {:.2}", median(repeats))
    });
    let label = format!("`{}` {}", request.0.trim_start_matches("textDocument/"), request.1);
    println!("| {} | {} |", label.trim_end(), cells.join(" | "));
}

/// A server that has scanned a sample, with the sample's skill open.
struct Editor<'a> {
    sample: &'a Sample,
    client: Client,
    cursor: Cursor,
    text: String,
    /// Milliseconds from the start of the process to the response to `initialize`.
    start_up: f64,
}

impl<'a> Editor<'a> {
    fn open(command: Command, sample: &'a Sample) -> Self {
        let started = Instant::now();
        let mut client = Client::start(command, sample.root.path(), Value::Null);
        let start_up = started.elapsed().as_secs_f64() * 1000.0;
        let text = inputs::read(&sample.file).replacen('\n', &format!("\n{UNKNOWN_FIELD}\n"), 1);
        let cursor = client.open_with(&sample.file, &text, text.ceil_char_boundary(text.len() / 2));
        client.wait_for_scan();
        Self { sample, client, cursor, text, start_up }
    }

    /// A keystroke comes first, as in an editor, so no answer can be reused for the same version.
    fn time(&mut self, (method, about, params): &Request) -> f64 {
        self.client.keystroke(&mut self.cursor);
        let (params, mut result) = (params(self), Value::Null);
        let time = milliseconds(|| result = self.client.request(method, params));
        let is_empty = result.is_null() || result == json!([]) || result["items"] == json!([]);
        assert!(!is_empty || *method == "workspace/executeCommand", "{method} {about}: {result}");
        time
    }

    fn at_name(&self) -> Value {
        let key = self.text.find("\nname:").unwrap();
        self.cursor.params_at_offset(key + self.text[key..].find(self.sample.name()).unwrap())
    }

    fn at_reference(&self) -> Value {
        let path = self.text.find(&self.sample.reference).unwrap();
        self.cursor.params_at_offset(path + "references/".len())
    }

    fn at_heading(&self) -> Value {
        self.cursor.params_at(&format!("## {}", self.sample.heading))
    }
}
