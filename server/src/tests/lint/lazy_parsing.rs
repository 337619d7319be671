//! A bundled file is parsed only if it may lead to another file.

use crate::lint::{self, FixScope};
use crate::tests::support::{MemoryRepo, SKILL, TABLES, skill};
use crate::workspace::reference_graph::ReferenceGraph;

#[test]
fn a_bundled_file_has_the_same_findings_whether_or_not_it_was_parsed_before() {
    const STARTS: &[&str] = &[
        "",
        "[a](",
        "[a](<",
        "![a]( ",
        "[a]: ",
        "> - [a\\]]:\n",
        "x[a]: ",
        "<a href=\"",
        "<img src=",
        "`",
        "`cat ",
        "参见",
        "**",
        "_",
        "a<br>",
        "<td>",
        "\"",
        "/",
        "${CLAUDE_SKILL_DIR}/",
        "{baseDir}/",
        "\"$SKILL_DIR\"/",
        "<skill-path>/",
        "SKILL_ROOT/",
        "./",
        "../",
        "https://a.example/",
    ];
    const PATHS: &[&str] = &[
        "Notes.md",
        "notes.md#gone",
        "Tables.md#gone",
        "tables.md",
        "References/tables.md",
        "references/tables.md",
        "DEEP/more.md",
        "gone.md",
        "#gone",
        "other/notes.md",
        "berth-plan",
        "Scripts/a b.py",
    ];
    let repo = MemoryRepo::new(&[
        (SKILL, &skill("", "`references/own.md`")),
        TABLES,
        ("skills/tides/references/own.md", ""),
        ("skills/tides/references/deep/more.md", ""),
        ("skills/tides/scripts/a b.py", ""),
        ("skills/tides/notes.md", ""),
        ("skills/berth-plans/SKILL.md", ""),
    ]);
    let loaded = repo.workspace();
    let own = loaded.file_context(&MemoryRepo::path("skills/tides/references/own.md")).unwrap();
    let (mut unparsed, mut with_findings) = (0, 0);
    for (start, path) in STARTS.iter().flat_map(|start| PATHS.iter().map(move |path| (start, path)))
    {
        for end in ["", ")", ">)", "\">", "`", "**", "<br>", "\""] {
            let [lazy, parsed] = [(); 2].map(|()| own.with_text(format!("{start}{path}{end}\n")));
            parsed.document.markdown();
            let [found, expected] = [&lazy, &parsed]
                .map(|file| lint::check(file, &ReferenceGraph::default(), FixScope::None));
            assert_eq!(format!("{found:?}"), format!("{expected:?}"), "{}", lazy.text());
            unparsed += usize::from(!lazy.document.is_parsed());
            with_findings += usize::from(!found.is_empty());
        }
    }
    assert!(
        unparsed > 100 && with_findings > 100,
        "{unparsed} unparsed, {with_findings} with findings"
    );
}
