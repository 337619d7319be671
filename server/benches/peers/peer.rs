//! Typing and `check`, beside agnix.

use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

use crate::inputs::{self, Size};
use crate::load::Session;
use crate::measure::{best_of, best_time, isolated, print_header, print_ratio};

pub fn compare_with(server: &Path, peer_folder: Option<&Path>, real_skills: Option<&Path>) {
    let peer = |name: &str| {
        peer_folder.map_or_else(|| which::which(name).ok(), |folder| Some(folder.join(name)))
    };
    let generated = real_skills.is_none().then(|| inputs::workspace(2000, Size::TYPICAL));
    let folder = real_skills.or(generated.as_ref().map(TempDir::path)).unwrap();
    let skills = inputs::skill_files(folder);

    print_header(&["Beside agnix", "skill-lsp", "agnix", "Ratio"]);
    for kilobytes in [9, 70] {
        let root = match real_skills {
            Some(_) => inputs::copy_alone(&inputs::nearest_first(&skills, kilobytes)[0]),
            None => inputs::workspace(1, Size::of_kilobytes(kilobytes)),
        };
        let file = &inputs::skill_files(root.path())[0];
        let measure = |server: &Path| {
            best_of(3, || Session::run(server, root.path(), file, Value::Null), |run| run.keystroke)
        };
        let (ours, theirs) = (measure(server), peer("agnix-lsp").map(|server| measure(&server)));
        let label = format!("Keystroke at {kilobytes} KB, median (ms)");
        print_row(&label, ours.keystroke, theirs.as_ref().map(|run| run.keystroke));
        let label = format!("Peak memory at {kilobytes} KB (MB)");
        print_row(&label, ours.peak_memory, theirs.map(|run| run.peak_memory));
    }

    let folders: Vec<&Path> = skills.iter().filter_map(|file| file.parent()).collect();
    let check = |program: &Path, flags: [&str; 2], runs| {
        best_time(isolated(program).current_dir(folder).args(flags).args(&folders), runs) / 1000.0
    };
    let ours = check(server, ["check", "--json"], 10);
    let theirs = peer("agnix").map(|program| check(&program, ["--format", "json"], 5));
    print_row(&format!("`check` on {} skill folders (s)", skills.len()), ours, theirs);

    let markdown = inputs::markdown_files(folder);
    let relative = markdown.iter().map(|file| file.strip_prefix(folder).unwrap());
    let cat = best_time(isolated("cat".as_ref()).current_dir(folder).args(relative), 10) / 1000.0;
    println!(
        "\n`check` takes {:.1} times as long as `cat` of the Markdown ({cat:.2} s).",
        ours / cat
    );
}

fn print_row(label: &str, ours: f64, theirs: Option<f64>) {
    match theirs {
        Some(theirs) => print_ratio(label, ours, theirs),
        None => println!("| {label} | {ours:.2} | not installed | |"),
    }
}
