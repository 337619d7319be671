use std::collections::BTreeMap;
use std::path::Path;

use crate::document::reference::Form;
use crate::lint::heuristics::commands::{command_before, is_plainly_run};
use crate::lint::rules::prelude::*;
use crate::text::paths;
use crate::workspace::resolve::Resolution;

pub static RULE: Rule = Rule {
    name: "unrunnable-script",
    level: Level::Warning,
    aliases: &[],
    summary: "A bundled script cannot be run in the way that SKILL.md runs it.",
    explanation: "It is run directly but has no execute bit, or a shell runs it and it has CRLF \
                  line ends. The bit is not checked on Windows or if the file mentions `chmod`, \
                  nor line ends if SKILL.md has CRLF too, as after a checkout on Windows.",
    fix: Some(
        "names the interpreter before the path, which also holds up when an installer drops the \
         bit (unsafe, since `allowed-tools` may match the old command).",
    ),
    example: Example::body(
        "```sh\n./scripts/tide.sh dover\n```",
        "```sh\nsh ./scripts/tide.sh dover\n```",
        &[("skills/tides/scripts/tide.sh", "#!/bin/sh\necho high\n")],
    ),
    scope: Scope::File(&[Role::SkillFile], check),
};

/// Where a script is run directly, and where it is passed to a shell.
#[derive(Default)]
struct Invocations {
    direct: Vec<Span>,
    by_shell: Vec<Span>,
}

fn check(context: &Context, out: &mut FindingSink) {
    let mut scripts: BTreeMap<&Path, Invocations> = BTreeMap::new();
    for (reference, resolution) in context.references() {
        let is_code = matches!(reference.form, Form::ShellBlock | Form::Command | Form::Code);
        let Resolution::Found(target) = resolution else { continue };
        if !is_code || target.is_folder || target.passes_symlink || !may_be_script(&target.path) {
            continue;
        }
        let Some((before, start)) = command_before(context, reference) else { continue };
        let runs = scripts.entry(&target.path).or_default();
        match before {
            "" if is_plainly_run(context, reference) => {
                runs.direct.push(Span::new(start, reference.span.end))
            }
            "sh" | "bash" | "zsh" | "source" | "." => runs.by_shell.push(reference.span),
            _ => {}
        }
    }
    for (path, runs) in scripts {
        if context.skill.is_some_and(|skill| skill.contains(path)) {
            check_script(context, path, &runs, out);
        }
    }
}

fn check_script(context: &Context, path: &Path, runs: &Invocations, out: &mut FindingSink) {
    let Some(&first) = runs.direct.iter().chain(&runs.by_shell).min() else { return };
    let (file, name) = (context.workspace.document(path), code(paths::file_name(path)));
    let interpreter = interpreter(&file.text);
    let is_run_by_shell = !runs.by_shell.is_empty() || interpreter.is_some();
    let has_crlf = |text: &str| text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r'));
    if is_run_by_shell && has_crlf(&file.text) && !has_crlf(context.text) {
        out.add(first, format!("{name} has Windows (CRLF) line ends, so a shell fails to run it"))
            .help("Save it with LF line ends");
    }
    let Some(&first) = runs.direct.first() else { return };
    let is_unwritten = file.text.is_empty() && file.unreadable.is_none();
    if is_unwritten || context.workspace.files.is_executable(path) || context.text.contains("chmod")
    {
        return;
    }
    let interpreter =
        interpreter.or_else(|| match paths::split_extension(paths::file_name(path)).1 {
            "sh" | "bash" => Some("bash".into()),
            "py" => Some("python3".into()),
            "js" | "mjs" => Some("node".into()),
            _ => None,
        });
    out.add(
        first,
        format!("{name} is not executable, so this command fails with “Permission denied”"),
    )
    .help("Run `chmod +x` on the script, or name its interpreter before it")
    .fix(|| {
        let interpreter = interpreter?;
        let edits =
            runs.direct.iter().map(|run| Edit::insert(run.start, format!("{interpreter} ")));
        Some(Fix::new(
            Applicability::Unsafe,
            format!("Run it with {}", code(&interpreter)),
            edits.collect(),
        ))
    });
}

/// The program that a script's first line names, as it would be typed before the script's path.
fn interpreter(text: &str) -> Option<String> {
    let mut words = text.strip_prefix("#!")?.lines().next()?.split_whitespace();
    let program = words.next()?.rsplit('/').next()?;
    let words: Vec<&str> = match program {
        "env" => words.skip_while(|word| *word == "-S").collect(),
        _ => [program].into_iter().chain(words).collect(),
    };
    let is_plain =
        |word: &&str| word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    (!words.is_empty() && words.iter().all(is_plain)).then(|| words.join(" "))
}

fn may_be_script(path: &Path) -> bool {
    let extension = paths::split_extension(paths::file_name(path)).1;
    matches!(extension, "" | "sh" | "bash" | "zsh" | "py" | "js" | "mjs" | "ts" | "rb" | "pl")
}
