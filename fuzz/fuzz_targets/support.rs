//! Lays a text over the `valid` fixture, as an editor's buffer would.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use skill_lsp::config::{Config, Options};
use skill_lsp::host::Disk;
use skill_lsp::lint::{self, Finding, FixScope};
use skill_lsp::model::reach::Reach;
use skill_lsp::model::workspace::{Buffer, Buffers, Origin};
use skill_lsp::model::{Document, Subject, Workspace, paths};

static DISK: LazyLock<Disk> = LazyLock::new(Disk::default);

/// The text's length picks the settings, so that the fuzzer gets to try each.
pub fn with_subject(file: &str, text: String, run: impl FnOnce(&Subject)) {
    let roots = [paths::join(Path::new(env!("CARGO_MANIFEST_DIR")), "../fixtures/valid")];
    let path = roots[0].join("skills/tide-tables").join(file);
    let targets = ["claude-code", "codex", "claude-ai"].map(String::from).into();
    let flags = Config {
        strict: Some(text.len() % 5 == 0),
        targets: (text.len() % 3 == 0).then_some(targets),
        ..Config::default()
    };
    let buffer =
        Buffer { document: Arc::new(Document::new(path.clone(), text)), origin: Origin::Unsaved };
    let workspace = Workspace {
        files: &*DISK,
        buffers: &Buffers::from_iter([(path.clone(), buffer)]),
        roots: &roots,
        catalog: &Default::default(),
        options: &Options { flags, ..Options::default() },
    };
    run(&workspace.subject(&path).unwrap());
}

/// The findings, each of which must have one line of message and spans inside the text.
pub fn check(subject: &Subject) -> Vec<Finding> {
    let findings = lint::check(subject, &Reach::default(), FixScope::All);
    for finding in &findings {
        let edits = finding.fixes.iter().flat_map(|fix| &fix.edits).map(|edit| edit.span);
        assert!(
            edits.chain([finding.span]).all(|span| subject.text().get(span.range()).is_some()),
            "{finding:?}"
        );
        assert!(!finding.message.contains(char::is_control), "{finding:?}");
    }
    findings
}

/// A few places for the cursor.
pub fn cursors(text: &str) -> impl Iterator<Item = usize> {
    (1..=4).map(|quarter| text.floor_char_boundary(text.len() * quarter / 4))
}
