//! Refactorings keep every reference and all text, whatever the body.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::ide::rename;
use crate::refactor::extract;
use crate::tests::support::{PROSE, Project, SKILL, TABLES, for_all, load, skill};

/// How many references resolve with their anchor, how many do not, and all the Markdown.
fn count_references(project: &Project) -> (usize, usize, String) {
    let loaded = load(project);
    let (mut resolved, mut broken, mut text) = (0, 0, String::new());
    for file in project.files().iter().filter_map(|path| loaded.file_context(&project.path(path))) {
        for reference in file.document.references() {
            let resolution = file.resolver().resolve(reference);
            let has_anchor = |path| {
                reference.decoded_fragment(file.text()).is_none_or(|name| {
                    file.workspace.document(path).markdown().anchor(&name).is_some()
                })
            };
            *(if resolution.target().is_some_and(|target| has_anchor(&target.path)) {
                &mut resolved
            } else {
                &mut broken
            }) += 1;
        }
        text += file.text();
    }
    (resolved, broken, text)
}

#[test]
fn no_refactoring_breaks_a_reference_or_loses_text() {
    let inputs = (
        vec(select(PROSE), 1..12),
        any::<Index>(),
        select(&["moved.md", "references/deep/er.md", "assets/x y.md", "currents"][..]),
        any::<bool>(),
        vec(any::<Index>(), 1..4),
        select(
            &[
                None,
                Some(TABLES.0),
                Some("skills/tides/notes.md"),
                Some("skills/tides/references/new/one.md"),
            ][..],
        ),
    );
    let applied = std::cell::Cell::new(0);
    for_all(192, inputs, |(paragraphs, choice, name, extracts, picks, to)| {
        let body = format!(
            "# Tides\n\n{}\n\n## End\n\n[d]: references/tables.md\n",
            paragraphs.join("\n\n")
        );
        let project = Project::new(&[
            (SKILL, &skill("", &body)),
            (
                TABLES.0,
                "# Tables\n\n## Heights\n\n[up](../SKILL.md#end) [use](../SKILL.md#use) `scripts/run.py` [notes](../notes.md)\n",
            ),
            (
                "skills/tides/notes.md",
                "# Top notes\n\n[t](references/tables.md#heights) `references/tables.md`\n",
            ),
            ("skills/tides/scripts/run.py", ""),
            ("skills/tides/assets/a b.png", ""),
        ]);
        let (resolved, broken, before) = count_references(&project);
        let loaded = load(&project);
        let file = loaded.file_context(&project.path(SKILL)).unwrap();
        let document = &file.document;
        let change = if extracts {
            let all = extract::sections(&file);
            let sections = picks.iter().map(|pick| *pick.get(&all)).collect();
            extract::extract(&file, sections, to.map(|to| project.path(to)).as_deref(), None)
        } else {
            let references = document
                .references()
                .iter()
                .flat_map(|reference| [reference.span.start, reference.span.end]);
            let offsets: Vec<usize> =
                references.chain([document.text.find("tides").unwrap()]).collect();
            let offset = *choice.get(&offsets);
            let found = match rename::prepare(&file, offset) {
                Err(refusal) => return assert!(refusal.contains("an HTML id"), "{refusal}"),
                Ok(found) => found,
            };
            if found.is_none() {
                // Only a link to an anchor that is not there names nothing.
                assert!(document.reference_at(offset).unwrap().fragment.is_some());
                return;
            }
            let current = found.as_ref().map_or("", |found| &found.current);
            let is_folder = current == "tides" || current.ends_with('/');
            let name = if is_folder { "currents" } else { name };
            let is_heading = found.is_some_and(|found| !found.moves_files);
            rename::rename(&file, offset, if is_heading { "Use" } else { name })
        };
        let change = match change {
            Err(refusal) => {
                return assert!(refusal.contains("replaces only in SKILL.md"), "{refusal}");
            }
            Ok(change) => change,
        };
        applied.set(applied.get() + usize::from(!change.is_empty()));
        crate::host::write::apply(&change).unwrap();
        let (resolved_after, broken_after, after) = count_references(&project);
        assert!(resolved_after >= resolved && broken_after <= broken, "{after}");
        for words in ["Text.", "More.", "# no heading", "> quoted", "[c][d]", "now."] {
            assert_eq!(before.matches(words).count(), after.matches(words).count(), "{}", after);
        }
    });
    assert!(applied.get() > 128, "only {} of the 192 cases changed anything", applied.get());
}
