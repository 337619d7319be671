//! Properties of a skill while it is typed.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};

use crate::document::Document;
use crate::ide::completion;
use crate::lint::{self, FixScope};
use crate::tests::support::{MemoryRepo, SKILL, TABLES, cursor_offsets, for_all};
use crate::text::{Edit, Span, apply_edits};
use crate::workspace::FileContext;
use crate::workspace::reference_graph::ReferenceGraph;

const DESCRIPTIONS: [&str; 4] = [
    "description: Reads tide tables. Use when planning a landing.",
    "description: \"Reads tables. Use when: it's late, or \\\"soon\\\".\"",
    "description: >\n  Reads tide tables.\n  Use when: a boat lands.",
    "description:\n  Reads tide tables.\n  Use when a boat lands.",
];
const OPTIONAL_FIELDS: [&str; 4] = [
    "license: Apache-2.0 # for now",
    "compatibility: 'Needs a boat: any'",
    "allowed-tools: Read Bash(git log:*)",
    "metadata:\n  author: Zoë\n  port: \"Dover: east\"\n  zone: north",
];

#[test]
fn retyping_a_field_or_an_entry_marks_no_other() {
    let fields = (select(&DESCRIPTIONS[..]), subsequence(&OPTIONAL_FIELDS[..], 2..=4))
        .prop_map(|(description, optional)| [vec!["name: tides", description], optional].concat())
        .prop_shuffle();
    let workspace = MemoryRepo::new(&[(SKILL, "")]).workspace();
    let file = workspace.file_context(&MemoryRepo::path(SKILL)).unwrap();
    for_all(
        96,
        (fields, any::<Index>(), select(&["\n", "\r\n"][..])),
        |(fields, index, ending)| {
            let text =
                format!("---\n{}\n---\n\n# Tides\n", fields.join("\n")).replace('\n', ending);
            let entries = ["  author: Zoë", "  port: \"Dover: east\"", "  zone: north"];
            let parts: Vec<String> = fields
                .iter()
                .chain(&entries)
                .map(|part| part.replace('\n', ending))
                .filter(|part| text.contains(part))
                .collect();
            let part = index.get(&parts);
            let start = text.find(&format!("\n{part}")).unwrap() + 1;
            for len in cursor_offsets(part) {
                let typed = format!("{}{}", &text[..start + len], &text[start + part.len()..]);
                let file = file.with_text(typed);
                for finding in lint::check(&file, &ReferenceGraph::default(), FixScope::None) {
                    let is_on_fence = finding.span.start == 0;
                    assert!(
                        is_on_fence || Span::sized(start, len).covers(finding.span),
                        "{}\n{finding:#?}",
                        file.text()
                    );
                }
            }
        },
    );
}

#[test]
fn accepting_the_completion_that_is_already_there_changes_nothing() {
    const PIECES: [&str; 12] = [
        "[a](references/kräuter.md#größe-und-maß)",
        "[a](<references/raised beds/rows (old).md>)",
        "[a](references/raised%20beds/潮汐.md \"Title\")",
        "![a](./references/tables.md#heights)",
        "<a href=\"references/tables.md\">a</a>",
        "参见references/tables.md了解",
        "Read references/kräuter.md.",
        "`references/raised beds/潮汐.md`",
        "`${CLAUDE_SKILL_DIR}/references/tables.md`",
        "Run /berth-plans with $ARGUMENTS.",
        "\n\n[a]: references/tables.md#heights\n",
        "\n\n## Related skills\n\n- **berth-plans**: books\n",
    ];
    let front = "---\nname: tides\ndescription: Use at sea.\nlicense: Apache-2.0 OR MIT\nallowed-tools: WebFetch Bash(cat references/tables.md:*), Read\nuser-invocable: false\nmetadata:\n  a: b\n---\n";
    let workspace = MemoryRepo::new(&[
        (SKILL, ""),
        TABLES,
        ("skills/tides/references/kräuter.md", "# Größe und Maß\n"),
        ("skills/tides/references/raised beds/rows (old).md", ""),
        ("skills/tides/references/raised beds/潮汐.md", ""),
        ("skills/berth-plans/SKILL.md", "---\nname: berth-plans\n---\n"),
    ])
    .workspace();
    let skill = workspace.file_context(&MemoryRepo::path(SKILL)).unwrap();
    for_all(12, subsequence(&PIECES[..], 6).prop_shuffle(), |pieces| {
        assert_words_are_kept(&skill.with_text(format!("{front}{}\n", pieces.join(" "))), 100);
    });
    for (path, text) in [
        (
            "skills/tides/evals/evals.json",
            r#"{"skill_name": "tides", "evals": [{"prompt": "a", "files": ["references/kräuter.md"]}]}"#,
        ),
        ("skills/tides/evals/cases.yaml", "skill: tides\ncases:\n  - id: a\n    status: pinned\n"),
        ("skill-lsp.toml", "targets = [\"claude-code\"]\n[rules]\nbody-size = \"warning\"\n"),
    ] {
        let path = MemoryRepo::path(path);
        let file = workspace.file_context(&path).unwrap();
        let document = Arc::new(Document::new(path, text.into()));
        assert_words_are_kept(&FileContext { document, ..file }, 20);
    }
}

/// Accepts, at each cursor inside a word, the longest completion whose text that word starts with.
fn assert_words_are_kept(file: &FileContext, min_count: usize) {
    let (text, mut count) = (file.text(), 0);
    for offset in cursor_offsets(text) {
        let mut present = completion::at(file, offset);
        present.retain(|item| {
            item.span.start < offset
                && (text[item.span.start..].starts_with(&item.label)
                    || text[item.span.start..].starts_with(&item.text))
        });
        if let Some(item) = present.into_iter().max_by_key(|item| item.label.len()) {
            let after = apply_edits(text, &[Edit::replace(item.span, item.text)]);
            assert_eq!(after, text, "`{}` after {:?}", item.label, &text[..offset]);
            count += 1;
        }
    }
    assert!(count >= min_count, "only {count} completions in {text}");
}
