//! Imports run one way, and each outside dependency stays in its layer.

use std::collections::{BTreeMap, BTreeSet};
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

/// A rule's check reports findings, and a finding names its rule.
const MUTUALLY_RECURSIVE: (&str, &str) = ("lint/rule", "lint/finding");

const CONFINED: &[(&str, &[&str])] = &[
    ("granit_parser", &["syntax"]),
    ("serde_yaml::", &["syntax"]),
    ("pulldown_cmark", &["syntax"]),
    ("std::fs", &["host", "lsp"]),
    ("File::open", &["host"]),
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
        let rank = LAYERS.iter().position(|layer| *layer == module).expect("a layer");
        assert!(
            !text.contains("crate::{"),
            "{file} groups its imports, which hides them from this test"
        );
        for import in text.split("crate::").skip(1) {
            let other = import.split(|c: char| !c.is_alphanumeric()).next().unwrap();
            let is_allowed =
                LAYERS[..=rank].contains(&other) && !KEPT_APART.contains(&(module, other));
            assert!(is_allowed, "{file} imports {other}");
        }
        for (name, _) in CONFINED.iter().filter(|(_, homes)| !homes.contains(&module)) {
            assert!(!text.contains(name), "{file} uses {name}");
        }
    }
}

fn words(statement: &str) -> impl Iterator<Item = &str> {
    statement.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The files of the same folder that `file` imports from, directly or through a re-export.
fn imported_siblings(sources: &BTreeMap<String, String>, file: &str) -> BTreeSet<String> {
    let folder = file.rsplit_once('/').unwrap().0;
    let statements = |file: &str, start: &str| -> Vec<String> {
        let rests = sources[file].split(start).skip(1);
        rests.map(|rest| rest.split(';').next().unwrap().into()).collect()
    };
    let absolute = format!("\nuse crate::{}::", folder.replace('/', "::"));
    let imports = [statements(file, "\nuse super::"), statements(file, &absolute)].concat();
    let exports = statements(&format!("{folder}/mod"), "\npub use ");
    let source_of = |word| {
        let export = exports.iter().find(|export| words(export).any(|name| name == word));
        format!("{folder}/{}", export.and_then(|export| words(export).next()).unwrap_or(word))
    };
    let named = imports.iter().flat_map(|import| {
        // In `a::{b, C}` only `a` is a sibling.
        words(import).take(if import.starts_with('{') { usize::MAX } else { 1 })
    });
    let siblings = named.map(source_of).filter(|other| sources.contains_key(other));
    siblings.filter(|other| (file, other.as_str()) != MUTUALLY_RECURSIVE).collect()
}

#[test]
fn files_of_one_folder_do_not_import_each_other_in_a_circle() {
    let sources = sources();
    let files = sources.keys().filter(|file| !file.ends_with("/mod"));
    let mut imports: BTreeMap<_, _> =
        files.map(|file| (file, imported_siblings(&sources, file))).collect();
    assert!(imports[&"lsp/session".to_string()].contains("lsp/state"));
    // Removing the files that import no remaining file leaves only circles and their importers.
    while let Some(leaf) = imports
        .keys()
        .find(|file| imports[*file].iter().all(|other| !imports.contains_key(other)))
        .copied()
    {
        imports.remove(leaf);
    }
    assert!(imports.is_empty(), "{imports:#?}");
}
