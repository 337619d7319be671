//! Limits, odd files and odd file systems.

#[cfg(unix)]
use crate::support::Editor;
use crate::support::{Project, SKILL, named_skill, skill};

fn messages(content: impl AsRef<[u8]>) -> Vec<String> {
    let project = Project::new(&[("skills/waves/SKILL.md", &named_skill("waves", "", ""))]);
    project.write(SKILL, content);
    let json = project.run("check --json").json();
    assert_eq!(json["summary"]["skills"], 2);
    json["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .map(|found| found["message"].as_str().unwrap().into())
        .collect()
}

#[track_caller]
fn assert_one(content: impl AsRef<[u8]>, words: &str) {
    let messages = messages(content);
    assert!(messages.len() == 1 && messages[0].contains(words), "{messages:?}");
}

#[test]
fn each_limit_gives_one_finding_that_names_it() {
    assert_one(skill("", &"x".repeat(8 << 20)), "8 MiB");
    assert_one(skill(&format!("license: {}", "x".repeat(256 << 10)), ""), "256 KiB");
    assert_one(skill(&format!("a: {}", "[".repeat(20_000)), ""), "64 levels");
    assert_one(skill(&format!("a:\n{}x", "- ".repeat(50_000)), ""), "64 levels");
    let many = messages(skill("", &"[a](references/b.md) ".repeat(1200)));
    assert_eq!(
        (many.len(), many[1000].as_str()),
        (1001, "200 more findings are not shown: the limit is 1,000 for a file")
    );
}

#[test]
fn aliases_are_not_expanded() {
    let levels: String = (1..12)
        .map(|level| {
            format!("  l{level}: &l{level} [{}]\n", format!("*l{}, ", level - 1).repeat(9))
        })
        .collect();
    assert_eq!(
        messages(skill(
            &format!("metadata:\n  l0: &l0 x\n{levels}hooks: {{Stop: *l11}}\nz: 1"),
            ""
        ))
        .len(),
        13
    );
}

#[test]
fn other_encodings_are_named() {
    let text = skill("", "Marée");
    assert_one(
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
        "UTF-16",
    );
    assert_one(text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>(), "UTF-16");
    assert_one(text.chars().map(|character| character as u8).collect::<Vec<_>>(), "0xE9");
    assert_one(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary");
}

#[test]
fn a_file_that_is_not_utf8_is_never_rewritten() {
    let project = Project::new(&[]);
    let bytes: Vec<u8> = skill("a: b", "Marée").chars().map(|character| character as u8).collect();
    project.write(SKILL, &bytes);
    assert_eq!(project.run("check --fix --unsafe-fixes").status, 1);
    assert_eq!(std::fs::read(project.path(SKILL)).unwrap(), bytes);
}

#[test]
fn a_very_long_line_gives_a_short_excerpt() {
    let output = Project::new(&[(
        SKILL,
        &skill("", &format!("{} [a](references/b.md)", "é/. ".repeat(33_000))),
    )])
    .run("check")
    .stdout;
    assert!(output.len() < 2000 && output.contains("SKILL.md:5:132006"), "{output}");
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::PermissionsExt;

    use skill_lsp::document::Document;
    use skill_lsp::host::write;
    use skill_lsp::refactor::Change;
    use skill_lsp::text::Edit;

    use super::*;

    #[test]
    fn loops_dangling_links_and_pipes_are_survived() {
        let project = Project::new(&[(
            SKILL,
            &skill(
                "",
                "[a](references/pipe.md#x) [b](references/loop.md) [c](references/up/SKILL.md)",
            ),
        )]);
        project.link("skills/tides/references/up", "..");
        project.link("skills/tides/references/loop.md", "loop.md");
        project.link("skills/tides/root", "/");
        project.link("skills/gone/SKILL.md", "nowhere.md");
        project.link(".agents/skills", "../skills");
        assert!(
            std::process::Command::new("mkfifo")
                .arg(project.path("skills/tides/references/pipe.md"))
                .status()
                .unwrap()
                .success()
        );
        let expected = [
            "skills/gone/SKILL.md unreadable-file error",
            "skills/tides/SKILL.md broken-reference warning",
            "skills/tides/references/loop.md unreadable-file warning",
            "skills/tides/references/pipe.md unreadable-file warning",
        ];
        assert_eq!(project.run("check --json").findings(), expected);
        let editor = &mut Editor::with(project, |_| {});
        assert!(editor.ask("hover", SKILL, "pipe.md").is_object());
        assert!(editor.rename(SKILL, "tides", "waves").is_ok());
    }

    #[test]
    fn fix_keeps_the_mode_and_leaves_a_read_only_file() {
        let (text, waves) = (skill("a: b", ""), "skills/waves/SKILL.md");
        let project = Project::new(&[(SKILL, &text), (waves, &named_skill("waves", "a: b", ""))]);
        for (path, mode) in [(SKILL, 0o444), (waves, 0o750)] {
            std::fs::set_permissions(project.path(path), PermissionsExt::from_mode(mode)).unwrap();
        }
        let run = project.run("check --fix");
        assert!(run.status == 2 && run.stderr.contains("read-only"), "{run:?}");
        assert_eq!((project.read(SKILL), project.read(waves).contains("metadata")), (text, true));
        assert_eq!(project.path(waves).metadata().unwrap().permissions().mode() & 0o777, 0o750);
    }

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let text = skill("a: b", &"x".repeat(9000));
        let project = Project::new(&[(SKILL, &text)]);
        let mut limited = std::process::Command::new("sh");
        limited
            .args([
                "-c",
                "trap '' XFSZ; ulimit -f 1; exec \"$0\" check --fix",
                env!("CARGO_BIN_EXE_skill-lsp"),
            ])
            .current_dir(&project.root);
        assert_eq!(limited.output().unwrap().status.code(), Some(2));
        assert_eq!((project.files(), project.read(SKILL)), (vec![SKILL.to_string()], text));
    }

    #[test]
    fn a_file_that_changed_meanwhile_is_left() {
        let project = Project::new(&[(SKILL, "theirs")]);
        let old = Document::new(project.path(SKILL), "old".into());
        let change = Change::editing(&old.into(), vec![Edit::insert(0, "ours")]);
        assert!(write::apply(&change).unwrap_err().cause.contains("changed"));
        assert_eq!(
            (project.files(), project.read(SKILL)),
            (vec![SKILL.to_string()], "theirs".into())
        );
    }

    #[test]
    fn nothing_outside_the_workspace_is_shown_or_written() {
        let secret = named_skill("waves", "a: b", "# Secret\n");
        let body = "# Part\n[a](references/secret.md) [b](../../../outside/secret.md) [c](references/new.md)";
        let project = Project::new(&[(SKILL, &skill("", body)), ("../outside/secret.md", &secret)]);
        project.link("skills/tides/references", "../../../outside");
        project.link("skills/waves/SKILL.md", "../../../outside/secret.md");
        let run = project.run("check --fix");
        assert!(run.status == 2 && !run.stdout.contains("a: b"), "{run:?}");
        assert_eq!(
            (project.run("get waves").status, project.read("../outside/secret.md")),
            (2, secret)
        );
        let editor = &mut Editor::with(project, |_| {});
        for needle in ["references/secret", "outside/secret", "new.md", "# Part"] {
            assert!(!editor.ask("hover", SKILL, needle).to_string().contains("Secret"));
            assert!(
                editor
                    .titles(SKILL, needle)
                    .iter()
                    .all(|title| title.starts_with("Ignore") || title.starts_with("Exclude")),
                "{needle}"
            );
        }
        assert!(editor.rename(SKILL, "references/secret", "mine.md").is_err());
    }
}
