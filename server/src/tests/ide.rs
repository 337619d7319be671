//! Editor features cope with unfinished text and any cursor.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::document::Document;
use crate::ide::actions::{self, Work};
use crate::ide::{completion, hints, hover, navigation, outline, references, rename};
use crate::lint::{self, FixScope};
use crate::tests::support::{Project, SKILL, cursor_offsets, load};
use crate::text::Span;
use crate::workspace::reference_graph::ReferenceGraph;
use crate::workspace::{Buffer, FileContext, Origin};

#[test]
fn a_cursor_inside_a_line_end_counts_as_before_it() {
    let project = Project::new(&[(SKILL, "---\r\nallowed-tools: Re\r\n")]);
    let loaded = load(&project);
    let file = loaded.file_context(&project.path(SKILL)).unwrap();
    assert_eq!(completion::at(&file, file.text().len() - 1)[0].span.of(file.text()), "Re");
}

/// The spans that each feature gives for a whole document.
fn spans_in_document(file: &FileContext) -> Vec<(&'static str, Vec<Span>)> {
    let (document, whole) = (&file.document, Span::whole(file.text()));
    let findings = lint::check(file, &ReferenceGraph::default(), FixScope::Touching(whole));
    let mut edits = Vec::new();
    for action in actions::quick_fixes(file, whole) {
        if let Work::Ready(change) = action.work {
            edits.extend(change.ordered_edits().unwrap().into_iter().flat_map(|(_, edits)| edits));
        }
    }
    let usages = references::find(file, whole.end, true)
        .into_iter()
        .filter(|usage| usage.path == document.path);
    vec![
        ("findings", findings.iter().map(|finding| finding.span).collect()),
        ("quick fixes", edits.iter().map(|edit| edit.span).collect()),
        ("references", usages.map(|usage| usage.span).collect()),
        ("symbols", outline::symbols(document).iter().map(|symbol| symbol.span).collect()),
        ("folds", outline::folds(document)),
        ("links", navigation::links(file).iter().map(|(span, _)| *span).collect()),
        ("hints", hints::within(file, whole).iter().map(|hint| Span::at(hint.offset)).collect()),
    ]
}

/// The span that each feature gives for the text under the cursor.
fn spans_at_cursor(file: &FileContext, offset: usize) -> [(&'static str, Option<Span>); 4] {
    [
        ("completion", completion::at(file, offset).first().map(|item| item.span)),
        ("hover", hover::at(file, offset).map(|(span, _)| span)),
        ("definition", navigation::definition(file, offset).map(|(span, _)| span)),
        ("rename", rename::prepare(file, offset).ok().flatten().map(|found| found.span)),
    ]
}

#[test]
fn every_feature_gives_spans_inside_the_text_for_every_prefix_of_every_fixture() {
    let mut has_answered: BTreeMap<&str, bool> = BTreeMap::new();
    for project in ["demo", "valid"].map(Project::fixture) {
        let mut loaded = load(&project);
        for (path, text) in
            project.files().iter().map(|path| (project.path(path), project.read(path)))
        {
            for prefix in cursor_offsets(&text).into_iter().map(|end| &text[..end]) {
                let document = Arc::new(Document::new(path.clone(), prefix.into()));
                let buffer = Buffer { document, origin: Origin::Editor };
                Arc::make_mut(&mut loaded.buffers).insert(path.clone(), buffer);
                let file = loaded.file_context(&path).unwrap();
                for (feature, spans) in spans_in_document(&file) {
                    assert!(
                        spans.iter().all(|span| prefix.get(span.range()).is_some()),
                        "{feature} in {prefix}"
                    );
                    *has_answered.entry(feature).or_default() |= !spans.is_empty();
                }
                for offset in cursor_offsets(prefix) {
                    actions::extractions(&file, Span::at(offset), true);
                    for (feature, span) in spans_at_cursor(&file, offset) {
                        // A cursor on the key `name` or on a heading's marks stands for the text after it.
                        let fits = |span: Span| {
                            prefix.get(span.range()).is_some()
                                && span.touches(file.document.line_at(offset))
                        };
                        assert!(span.is_none_or(fits), "{feature} at {offset} in {prefix}");
                        *has_answered.entry(feature).or_default() |= span.is_some();
                    }
                }
            }
        }
    }
    assert!(has_answered.values().all(|has_answered| *has_answered), "{has_answered:?}");
}
