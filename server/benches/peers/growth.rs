//! How the time and memory of `check` grow with ten times the input.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::inputs::{self, Size};
use crate::measure::{best_time, isolated, peak_memory_mb, print_header};

pub fn ten_times(server: &Path) {
    print_header(&["Ten times the", "Time", "Memory"]);
    let of = |paragraphs, references, headings| {
        inputs::workspace(1, Size { paragraphs, references, headings })
    };
    print_growth(server, "paragraphs of 200 bytes", 3000, |count| of(count, 0, 1));
    print_growth(server, "references", 5000, |count| of(0, count, 1));
    print_growth(server, "headings", 5000, |count| of(0, 0, count));
    print_growth(server, "skills", 2000, |count| inputs::workspace(count, Size::TYPICAL));
    print_growth(server, "`[[overrides]]`, one for each skill", 100, with_overrides);
    print_growth(server, "`allowed-tools`, with commas to fix", 200, with_allowed_tools);
    for (label, few, add) in FAULTS {
        print_growth(server, label, few, |count| with_faults(count, add));
    }
}

fn print_growth(server: &Path, label: &str, few: usize, generate: impl Fn(usize) -> TempDir) {
    let [(time, memory), (more_time, more_memory)] = [few, 10 * few].map(|count| {
        let (root, mut check) = (generate(count), isolated(server));
        check.current_dir(root.path()).args(["check", "--json"]);
        (best_time(&mut check, 3), peak_memory_mb(&mut check))
    });
    let (time, memory) = (more_time / time, more_memory / memory);
    println!("| {label} ({few} to {}) | {time:.1} times | {memory:.1} times |", 10 * few);
}

fn with_overrides(count: usize) -> TempDir {
    let root = inputs::workspace(count, Size::of_kilobytes(1));
    let table = |number| {
        format!("[[overrides]]\npaths = ['skills/tides-{number}/**']\nrules.body-size = 'off'\n")
    };
    let config: String = (0..count).map(table).collect();
    fs::write(root.path().join("skill-lsp.toml"), config).unwrap();
    root
}

/// In Claude Code's folder, so that its rules for tool patterns run.
fn with_allowed_tools(count: usize) -> TempDir {
    let root = inputs::repository();
    let tools: Vec<_> = (0..count).map(|number| format!("Bash({}:*)", word(number))).collect();
    write_skill(
        &root.path().join(".claude/skills/tides"),
        &format!("allowed-tools: {}\n", tools.join(", ")),
        "",
    );
    root
}

/// Adds fault `number` to a skill, given its folder, its fields and its body.
type Fault = fn(usize, &Path, &mut String, &mut String);

const FAULTS: [(&str, usize, Fault); 4] = [
    ("broken links, beside as many files", 100, |number, folder, _, body| {
        fs::write(folder.join(format!("references/on-{}.md", word(2 * number))), "x\n").unwrap();
        *body += &format!("[x](references/on-{}.md)\n\n", word(2 * number + 1));
    }),
    ("broken anchors, beside as many headings", 100, |number, _, _, body| {
        *body += &format!("## On {}\n\n[x](#on-{})\n\n", word(2 * number), word(2 * number + 1));
    }),
    ("unknown fields", 100, |number, _, fields, _| *fields += &format!("{}: x\n", word(number))),
    ("siblings that mention unknown skills", 1000, |number, folder, _, _| {
        let body = format!("Run /{}-now.\n", word(2 * number + 1));
        write_skill(&folder.with_file_name(word(2 * number)), "", &body);
    }),
];

fn with_faults(count: usize, add: Fault) -> TempDir {
    let root = inputs::repository();
    let folder = root.path().join("skills/tides");
    fs::create_dir_all(folder.join("references")).unwrap();
    let (mut fields, mut body) = (String::new(), String::new());
    for number in 0..count {
        add(number, &folder, &mut fields, &mut body);
    }
    write_skill(&folder, &fields, &body);
    root
}

fn write_skill(folder: &Path, fields: &str, body: &str) {
    let name = folder.file_name().unwrap().display();
    let text = format!(
        "---\nname: {name}\ndescription: Reads the tables of {name}.\n{fields}---\n\n{body}"
    );
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join("SKILL.md"), text).unwrap();
}

/// Ten letters that look random, and are the same in every run.
fn word(number: usize) -> String {
    let bits = (number as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (0..10).map(|digit| char::from(b'a' + (bits / 26u64.pow(digit + 3) % 26) as u8)).collect()
}
