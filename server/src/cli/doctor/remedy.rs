//! What to do about a skill, in words and as a command for a POSIX shell.

use std::path::Path;

use crate::compat::discovery::{Machine, Remedy, SkillStatus};
use crate::spec::client::Client;
use crate::text::paths;
use crate::text::words::is_unprintable;

pub struct Advice {
    /// A sentence without its full stop.
    pub words: String,
    pub command: Option<String>,
}

pub fn advise(machine: &Machine, client: &Client, skill: &SkillStatus) -> Option<Advice> {
    let word = |path: &Path| shell_word(&machine.show(path));
    let place = |path: &Path| format!("`{}`", machine.show(path));
    let into =
        |to: &Path, command: String| format!("mkdir -p {} && {command}", word(paths::parent(to)));
    let link = |target: &Path, to: &Path| {
        format!("ln -s {} {}", shell_word(&target.to_string_lossy()), word(to))
    };
    let (words, command) = match skill.remedy.as_ref()? {
        Remedy::Advice(words) => return Some(Advice { words: words.clone(), command: None }),
        Remedy::Check => {
            let command = format!("skill-lsp check --target {} {}", client.id, word(&skill.file));
            ("Mend the file. `check` shows where, and `--fix` repairs what it can".into(), command)
        }
        Remedy::Move { from, to } => (
            format!("Move it to {}", place(to)),
            into(to, format!("mv {} {}", word(from), word(to))),
        ),
        Remedy::Copy { from, to } => (
            format!("Copy it to {}", place(to)),
            into(to, format!("cp -RL {} {}", word(from), word(to))),
        ),
        Remedy::Link { target, to } => {
            (format!("Link it as {}", place(to)), into(to, link(target, to)))
        }
        Remedy::LinkFolder { folder, target } => (
            "Link the folder in place of the file".into(),
            // `rmdir` refuses a folder that holds more, and the first test keeps the link then.
            format!(
                "[ \"$(ls -A {0})\" = SKILL.md ] && rm {1} && rmdir {0} && {2}",
                word(folder),
                word(&skill.file),
                link(target, folder)
            ),
        ),
        Remedy::RemoveLink(path) => {
            ("Restore what it led to, or remove it".into(), format!("rm {}", word(path)))
        }
        Remedy::Compare(other) => (
            "Compare the two, then remove or rename one".into(),
            format!("diff {} {}", word(other), word(&skill.file)),
        ),
    };
    // A control character could not be shown as it must be typed.
    let is_usable = cfg!(unix) && !command.contains(is_unprintable);
    Some(Advice { words, command: is_usable.then_some(command) })
}

fn shell_word(text: &str) -> String {
    let (lead, rest) = match text.strip_prefix("~/") {
        Some(rest) => ("~/", rest),
        None if text.starts_with('-') => ("./", text),
        None => ("", text),
    };
    // Only a NUL cannot be quoted, and no path has one.
    format!("{lead}{}", shlex::try_quote(rest).unwrap_or_default())
}
