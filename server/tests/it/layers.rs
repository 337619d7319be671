//! Imports run one way, and each outside dependency stays in its layer.

use std::collections::BTreeMap;
use std::path::Path;

/// A module may import those before it.
const LAYERS: [&str; 14] = [
    "text",
    "fs",
    "spec",
    "syntax",
    "config",
    "document",
    "workspace",
    "compat",
    "refactor",
    "lint",
    "ide",
    "host",
    "lsp",
    "cli",
];

/// Imports that the order alone would allow.
const KEPT_APART: &[(&str, &str)] = &[("host", "lint"), ("host", "ide"), ("cli", "lsp")];

/// Within a module: a file, and what it must not name because that names it.
const NO_CIRCLE: &[(&str, &str)] = &[
    ("document/evals", "Document"),
    ("document/kind", "Document"),
    ("document/reference", "Document"),
    ("document/reference", "evals::"),
    ("lint/context", "rules::"),
    ("lint/context", "merge::"),
    ("lint/merge", "rules::"),
    ("lint/merge", "Context"),
    ("cli/report/verdicts", "cli::compat"),
];

const CONFINED: &[(&str, &[&str])] = &[
    ("granit_parser", &["syntax"]),
    ("serde_yaml::", &["syntax"]),
    ("pulldown_cmark", &["syntax"]),
    ("std::fs", &["host"]),
    (".is_dir()", &["host"]),
    (".exists()", &["host"]),
    ("use ignore::", &["workspace", "host"]),
    ("WalkBuilder", &[]),
    ("use notify::", &["host"]),
    ("tokio", &["lsp"]),
    ("tower_lsp_server", &["lsp"]),
    ("ls_types", &["lsp"]),
    ("ropey", &["lsp"]),
    ("annotate_snippets", &["cli"]),
    ("clap::", &["cli"]),
    ("use zip::", &["cli"]),
    ("std::env", &["cli", "host"]),
    ("Instant", &["host", "lsp", "cli"]),
    ("std::net", &[]),
    ("process::Command", &[]),
];

/// The path without its extension, and the text before any tests, of each source file that is in a layer.
fn sources() -> BTreeMap<String, String> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut files = BTreeMap::new();
    for file in ignore::Walk::new(&source).flatten().filter(|entry| entry.path().is_file()) {
        let name = file.path().strip_prefix(&source).unwrap().with_extension("");
        let name = name.to_str().unwrap().replace('\\', "/");
        if !matches!(name.split('/').next(), Some("lib" | "main" | "fuzz" | "tests")) {
            let text = std::fs::read_to_string(file.path()).unwrap();
            files.insert(name, text.split("#[cfg(test)]\nmod tests").next().unwrap().to_string());
        }
    }
    assert!(files.len() > LAYERS.len());
    files
}

#[test]
fn imports_run_one_way() {
    for (file, text) in sources() {
        let module = file.split('/').next().unwrap();
        let place =
            LAYERS.iter().position(|layer| *layer == module).expect("a place in the layers");
        assert!(
            !text.contains("crate::{"),
            "{file} groups its imports, which hides them from this test"
        );
        for import in text.split("crate::").skip(1) {
            let other = import.split(|c: char| !c.is_alphanumeric()).next().unwrap();
            let is_allowed =
                LAYERS[..=place].contains(&other) && !KEPT_APART.contains(&(module, other));
            assert!(is_allowed, "{file} imports {other}");
        }
        for (name, _) in CONFINED.iter().filter(|(_, homes)| !homes.contains(&module)) {
            assert!(!text.contains(name), "{file} uses {name}");
        }
    }
}

#[test]
fn files_of_one_module_do_not_import_each_other_in_a_circle() {
    let sources = sources();
    for (file, name) in NO_CIRCLE {
        assert!(!sources[*file].contains(name), "{file} names {name}");
    }
}
