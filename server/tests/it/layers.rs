//! Imports run one way, and each outside dependency stays in its layer.

use std::path::Path;

const MODULES: [&str; 10] =
    ["text", "spec", "config", "syntax", "model", "lint", "ide", "host", "lsp", "cli"];

fn may_import(module: &str) -> &'static [&'static str] {
    match module {
        "text" | "spec" | "config" => &[],
        "syntax" => &["text"],
        "model" => &["text", "spec", "config", "syntax"],
        "lint" | "host" => &["text", "spec", "config", "syntax", "model"],
        "ide" => &["text", "spec", "config", "syntax", "model", "lint"],
        "cli" => &["text", "spec", "config", "syntax", "model", "lint", "host"],
        "lsp" => &["text", "spec", "config", "syntax", "model", "lint", "host", "ide"],
        other => panic!("`{other}` has no place in the layers yet"),
    }
}

const CONFINED: &[(&str, &[&str])] = &[
    ("granit_parser", &["syntax"]),
    ("serde_yaml::", &["syntax"]),
    ("pulldown_cmark", &["syntax"]),
    ("std::fs", &["host"]),
    (".is_dir()", &["host"]),
    (".exists()", &["host"]),
    ("use ignore::", &["host"]),
    ("notify::", &["host"]),
    ("tower_lsp_server", &["lsp"]),
    ("tokio", &["lsp"]),
    ("ropey", &["lsp"]),
    ("annotate_snippets", &["cli"]),
    ("clap::", &["cli"]),
    ("std::env", &["cli"]),
    ("Instant", &["host", "lsp"]),
    ("std::net", &[]),
    ("process::Command", &[]),
];

#[test]
fn imports_run_one_way() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files: Vec<_> =
        ignore::Walk::new(&source).flatten().filter(|entry| entry.path().is_file()).collect();
    assert!(files.len() > MODULES.len());
    for file in files {
        let relative = file.path().strip_prefix(&source).unwrap().with_extension("");
        let module = relative.iter().next().unwrap().to_str().unwrap();
        if matches!(module, "lib" | "main") {
            continue;
        }
        let text = std::fs::read_to_string(file.path()).unwrap();
        assert!(
            !text.contains("crate::{"),
            "{relative:?} groups its imports, which hides them from this test"
        );
        for other in
            MODULES.iter().filter(|other| **other != module && !may_import(module).contains(other))
        {
            assert!(!text.contains(&format!("crate::{other}")), "{relative:?} imports {other}");
        }
        for (name, _) in CONFINED.iter().filter(|(_, homes)| !homes.contains(&module)) {
            assert!(!text.contains(name), "{relative:?} uses {name}");
        }
    }
}
