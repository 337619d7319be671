//! Any text, as a skill file and as a case pack.
#![no_main]

use skill_lsp::ide::{actions, completion, hover, outline};
use skill_lsp::text::Span;
use skill_lsp_fuzz::{check, cursors, with_subject};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for file in ["SKILL.md", "evals/cases.yaml"] {
        with_subject(file, text.into(), |subject| {
            check(subject);
            assert!(
                outline::symbols(&subject.document)
                    .iter()
                    .all(|symbol| symbol.span.covers(symbol.name_span))
            );
            for offset in cursors(text) {
                assert!(
                    completion::at(subject, offset)
                        .iter()
                        .all(|item| text.get(item.span.range()).is_some())
                );
                hover::at(subject, offset);
            }
            actions::quick_fixes(subject, Span::at(text.floor_char_boundary(text.len() / 2)));
        });
    }
});
