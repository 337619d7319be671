//! What to do about a skill, in words and as a command for a POSIX shell.

use std::path::Path;

use crate::compat::discovery::{Machine, Remedy, SkillStatus};
use crate::spec::client::Client;
use crate::text::paths;
use crate::text::words::is_unprintable;

pub struct Advice {
    /// A sentence without its full stop.
    pub sentence: String,
    pub command: Option<String>,
}

pub fn advise(machine: &Machine, client: &Client, skill: &SkillStatus) -> Option<Advice> {
    let argument = |path: &Path| shell_quote(&machine.show(path));
    let quoted = |path: &Path| format!("`{}`", machine.show(path));
    let into = |to: &Path, command: String| {
        format!("mkdir -p {} && {command}", argument(paths::parent(to)))
    };
    let link = |target: &Path, to: &Path| {
        format!("ln -s {} {}", shell_quote(&target.to_string_lossy()), argument(to))
    };
    let (sentence, command) = match skill.remedy.as_ref()? {
        Remedy::Advice(sentence) => {
            return Some(Advice { sentence: sentence.clone(), command: None });
        }
        Remedy::Check => {
            let command =
                format!("skill-lsp check --target {} {}", client.id, argument(&skill.file));
            ("Fix the file. `check` shows where, and `--fix` repairs what it can".into(), command)
        }
        Remedy::Move { from, to } => (
            format!("Move it to {}", quoted(to)),
            into(to, format!("mv {} {}", argument(from), argument(to))),
        ),
        Remedy::Copy { from, to } => (
            format!("Copy it to {}", quoted(to)),
            into(to, format!("cp -RL {} {}", argument(from), argument(to))),
        ),
        Remedy::LinkAll { target, to } => {
            (format!("Link the whole folder as {}", quoted(to)), into(to, link(target, to)))
        }
        Remedy::Plugin { sentence, template, id, folder } => {
            let (name, marketplace) = id.rsplit_once('@').unwrap_or((id, ""));
            // Clients take a path without `./` for a repository on GitHub.
            let shown = machine.show(folder);
            let is_bare = !shown.starts_with(['/', '~']) && !shown.starts_with("../");
            let folder = if is_bare {
                format!(
                    "./{}",
                    shown.strip_prefix('.').filter(|rest| rest.is_empty()).unwrap_or(&shown)
                )
            } else {
                shown
            };
            let fill = |word: &str| match word {
                "{id}" => shell_quote(id),
                "{name}" => shell_quote(name),
                "{marketplace}" => shell_quote(marketplace),
                "{folder}" => shell_quote(&folder),
                _ => word.into(),
            };
            (sentence.clone(), template.split(' ').map(fill).collect::<Vec<_>>().join(" "))
        }
        Remedy::Link { target, to } => {
            (format!("Link it as {}", quoted(to)), into(to, link(target, to)))
        }
        Remedy::LinkFolder { folder, target } => (
            "Link the folder in place of the file".into(),
            // The `ls` test keeps the symlink if the folder has other files, which would make
            // `rmdir` fail.
            format!(
                "[ \"$(ls -A {0})\" = SKILL.md ] && rm {1} && rmdir {0} && {2}",
                argument(folder),
                argument(&skill.file),
                link(target, folder)
            ),
        ),
        Remedy::RemoveLink(path) => {
            ("Restore what it led to, or remove it".into(), format!("rm {}", argument(path)))
        }
        Remedy::Compare(other) => (
            "Compare the two, then remove or rename one".into(),
            format!("diff {} {}", argument(other), argument(&skill.file)),
        ),
    };
    // A command with a control character cannot be displayed so that it can be copied.
    let is_usable = cfg!(unix) && !command.contains(is_unprintable);
    Some(Advice { sentence, command: is_usable.then_some(command) })
}

fn shell_quote(text: &str) -> String {
    let (prefix, rest) = match text.strip_prefix("~/") {
        Some(rest) => ("~/", rest),
        None if text.starts_with('-') => ("./", text),
        None => ("", text),
    };
    // No shell gives `@` a meaning inside a word, although `shlex` quotes it.
    if rest.contains('@') && rest.chars().all(|c| c.is_ascii_alphanumeric() || "@._-".contains(c)) {
        return format!("{prefix}{rest}");
    }
    // Only a NUL cannot be quoted, and no path has one.
    format!("{prefix}{}", shlex::try_quote(rest).unwrap_or_default())
}
