//! Reparsing after an edit.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::document::Document;
use crate::tests::support::{PROSE, SKILL, for_all, skill};

#[test]
fn parsing_only_the_edited_section_gives_what_parsing_all_gives() {
    let inputs = (
        vec(select(PROSE), 20..40),
        vec(
            (
                any::<Index>(),
                0..9usize,
                select(
                    &[
                        "",
                        "x",
                        "\n",
                        "\r",
                        "```\n",
                        "<!--",
                        "# ",
                        "> ",
                        "- ",
                        "`",
                        "\n[d]: a.md\n",
                        "\n===\n",
                        " /berths ",
                        "\r\n",
                        "---",
                    ][..],
                ),
            ),
            1..20,
        ),
    );
    for_all(96, inputs, |(paragraphs, edits)| {
        let describe = |document: &Document| {
            let (yaml, lines, mentions) = (document.yaml(), document.lines(), document.mentions());
            format!(
                "{yaml:?} {lines:?} {mentions:?} {:?} {:?}",
                document.references(),
                document.markdown()
            )
        };
        let mut document =
            Document::new(SKILL.into(), skill("license: LICENSE", &paragraphs.join("\n\n")));
        for (position, length, typed) in edits {
            document.references();
            let (mut text, start) = (document.text.clone(), position.index(document.text.len()));
            text.replace_range(start..(start + length).min(text.len()), typed);
            document = document.edited(text.clone());
            assert_eq!(describe(&document), describe(&Document::new(SKILL.into(), text)));
        }
    });
}
