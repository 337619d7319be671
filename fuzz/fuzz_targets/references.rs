//! Any text as a body: its references, and the refactoring that rewrites them.
#![no_main]

use skill_lsp::ide::refactor::extract;
use skill_lsp::ide::{completion, hints, hover, navigation};
use skill_lsp::model::Document;
use skill_lsp::text::{Span, apply_edits};
use skill_lsp_fuzz::{check, cursors, with_subject};

libfuzzer_sys::fuzz_target!(|body: &str| {
    with_subject(
        "SKILL.md",
        format!("---\nname: tide-tables\ndescription: Reads.\n---\n{body}"),
        |subject| {
            let text = subject.text();
            for reference in subject.document.references() {
                assert!(
                    reference.span.covers(reference.path)
                        && text.get(reference.span.range()).is_some()
                );
            }
            let [start, end] = [2, 3].map(|fifth| text.floor_char_boundary(text.len() * fifth / 5 + 20));
        let edited = [&text[..start], &text[end..]].concat();
        let describe = |document: Document| format!("{:?} {:?}", document.references(), document.markdown());
        assert_eq!(describe(subject.document.edited(edited.clone())), describe(Document::new(subject.document.path.clone(), edited)));
        check(subject);
            navigation::links(subject);
            hints::within(subject, Span::whole(text));
            for offset in cursors(text) {
                completion::at(subject, offset);
                hover::at(subject, offset);
            }
            // It walks the workspace, which is too slow for every input.
            if let Some(section) =
                extract::largest(subject, 1).first().filter(|_| body.len() % 8 == 0)
            {
                let change = extract::extract(subject, section.span.start).unwrap();
                apply_edits(text, &change.edits[&subject.document.path]);
            }
        },
    );
});
