//! The bodies of the fuzz targets in `fuzz/`. Each panics if an input breaks its invariant.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use serde_yaml::Mapping;
use tower_lsp_server::jsonrpc::{Request, Response};

use crate::config::{Config, Options};
use crate::document::Document;
use crate::host;
use crate::ide::{actions, completion, hints, hover, navigation, outline};
use crate::lint::fix_all::fix_all;
use crate::lint::{self, Applicability, FixScope};
use crate::lsp::guard::Guard;
use crate::refactor::extract;
use crate::text::{Span, apply_edits, paths};
use crate::workspace::reference_graph::ReferenceGraph;
use crate::workspace::{Buffer, Buffers, FileCache, FileContext, Origin, Workspace};

/// Any text, as a skill file and as a case pack.
pub fn frontmatter(text: &str) {
    for file in ["SKILL.md", "evals/cases.yaml"] {
        with_file(file, text.into(), |file| {
            check(file);
            assert!(
                outline::symbols(&file.document)
                    .iter()
                    .all(|symbol| symbol.span.covers(symbol.name_span))
            );
            for offset in cursors(text) {
                assert!(
                    completion::at(file, offset)
                        .iter()
                        .all(|item| text.get(item.span.range()).is_some())
                );
                hover::at(file, offset);
            }
            actions::quick_fixes(file, Span::at(text.floor_char_boundary(text.len() / 2)));
        });
    }
}

/// Any text as a body: its references, and the refactoring that rewrites them.
pub fn references(body: &str) {
    with_file(
        "SKILL.md",
        format!("---\nname: tide-tables\ndescription: Reads.\n---\n{body}"),
        |file| {
            let text = file.text();
            for reference in file.document.references() {
                assert!(
                    reference.span.covers(reference.path)
                        && text.get(reference.span.range()).is_some()
                );
            }
            let [start, end] =
                [2, 3].map(|fifth| text.floor_char_boundary(text.len() * fifth / 5 + 20));
            let edited = [&text[..start], &text[end..]].concat();
            let describe = |document: Document| {
                format!("{:?} {:?}", document.references(), document.markdown())
            };
            assert_eq!(
                describe(file.document.edited(edited.clone())),
                describe(Document::new(file.document.path.clone(), edited))
            );
            check(file);
            navigation::links(file);
            hints::within(file, Span::whole(text));
            for offset in cursors(text) {
                completion::at(file, offset);
                hover::at(file, offset);
            }
            // It walks the workspace, which is too slow for every input.
            if let Some(section) =
                extract::largest(file, 1, |_| true).first().filter(|_| body.len().is_multiple_of(8))
                && let Ok(change) = extract::extract(file, vec![*section], None, None)
            {
                apply_edits(text, &change.edits[&file.document.path]);
            }
        },
    );
}

/// Fixes settle, and the safe ones keep valid frontmatter valid, with its strings and its body.
pub fn fixes(fields: &str) {
    with_file("SKILL.md", format!("---\n{fields}\n---\nBody.\n"), |file| {
        fix_all(file, &ReferenceGraph::default(), Applicability::Unsafe, |_, _| ());
        let Some(text) =
            fix_all(file, &ReferenceGraph::default(), Applicability::Safe, |_, _| ()).text
        else {
            return;
        };
        let fixed = file.with_text(text);
        assert_eq!(
            fix_all(&fixed, &ReferenceGraph::default(), Applicability::Safe, |_, _| ()).text,
            None,
            "{:?}",
            fixed.text()
        );
        let Some(before) = values(&file.document).filter(|_| file.document.body() == "Body.\n")
        else {
            return;
        };
        let after = values(&fixed.document).unwrap_or_else(|| panic!("{:?}", fixed.text()));
        assert_eq!(fixed.document.body(), "Body.\n");
        for (key, value) in before
            .iter()
            .filter(|(key, value)| key.is_string() && value.is_string() && **key != "allowed-tools")
        {
            let kept = after.get(key).or_else(|| after.get("metadata")?.get(key));
            assert_eq!(kept, Some(value), "{:?}", fixed.text());
        }
    });
}

/// Whatever comes in, only whole JSON-RPC frames go on.
pub fn guard(bytes: &[u8]) {
    let framed = [format!("Content-Length: {}\r\n\r\n", bytes.len()).as_bytes(), bytes].concat();
    for mut input in [bytes, &framed] {
        let mut guard = Guard::default();
        while let Some(frame) = guard.next_frame(&mut input) {
            let (header, body) =
                std::str::from_utf8(&frame).unwrap().split_once("\r\n\r\n").unwrap();
            assert_eq!(header, format!("Content-Length: {}", body.len()));
            assert!(body.parse::<Request>().is_ok() || body.parse::<Response>().is_ok(), "{body}");
        }
    }
}

fn values(document: &Document) -> Option<Mapping> {
    let is_sound = document.yaml().errors.is_empty() && document.has_fields();
    serde_yaml::from_str(
        document
            .frontmatter()
            .filter(|frame| is_sound && frame.close.is_some())?
            .yaml
            .of(&document.text),
    )
    .ok()
}

static FILES: LazyLock<Arc<FileCache>> = LazyLock::new(|| Arc::new(host::files()));

/// Lays a text over the `valid` fixture, as an editor's buffer would.
/// The text's length picks the settings, so that the fuzzer gets to try each.
fn with_file(file: &str, text: String, run: impl FnOnce(&FileContext)) {
    let roots = [paths::join(Path::new(env!("CARGO_MANIFEST_DIR")), "../fixtures/valid")];
    let path = roots[0].join("skills/tide-tables").join(file);
    let targets = ["claude-code", "codex", "claude-ai"].map(String::from).into();
    let flags = Config {
        strict: Some(text.len().is_multiple_of(5)),
        targets: (text.len().is_multiple_of(3)).then_some(targets),
        ..Config::default()
    };
    let buffer =
        Buffer { document: Arc::new(Document::new(path.clone(), text)), origin: Origin::Unsaved };
    let workspace = Workspace {
        files: FILES.clone(),
        buffers: Arc::new(Buffers::from_iter([(path.clone(), buffer)])),
        ..host::workspace(roots.into(), Options { flags, ..Options::default() })
    };
    run(&workspace.file_context(&path).unwrap());
}

/// Each finding must have one line of message and spans inside the text.
fn check(file: &FileContext) {
    let findings =
        lint::check(file, &ReferenceGraph::default(), FixScope::Touching(Span::whole(file.text())));
    for finding in &findings {
        let edits = finding.fixes.iter().flat_map(|fix| &fix.edits).map(|edit| edit.span);
        assert!(
            edits.chain([finding.span]).all(|span| file.text().get(span.range()).is_some()),
            "{finding:?}"
        );
        assert!(!finding.message.contains(char::is_control), "{finding:?}");
    }
}

/// A few offsets for the cursor.
fn cursors(text: &str) -> impl Iterator<Item = usize> {
    (1..=4).map(|quarter| text.floor_char_boundary(text.len() * quarter / 4))
}
