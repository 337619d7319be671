//! Files that are too large, too deep or not UTF-8.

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
        (1001, "200 more findings are not shown, since the limit is 1,000 for a file.")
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
