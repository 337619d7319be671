//! Seeded property tests.

use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};
use skill_lsp::document::Document;
use skill_lsp::ide::{actions, completion, hints, hover, navigation, outline};
use skill_lsp::ide::{references, rename};
use skill_lsp::lint::{self, FixScope};
use skill_lsp::refactor::extract;
use skill_lsp::text::Span;
use skill_lsp::workspace::reach::Reach;
use skill_lsp::workspace::{Buffer, Origin};

use crate::support::{Editor, Project, SKILL, TABLES, findings, load, skill};

fn for_all<S: Strategy>(cases: u32, inputs: S, test: impl Fn(S::Value)) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    };
    let run = |input| {
        test(input);
        Ok(())
    };
    TestRunner::new(config).run(&inputs, run).unwrap();
}

const TYPED: &[&str] = &[
    "",
    "a",
    "é",
    "😀",
    "\n",
    "\r\n",
    "\r",
    "\u{2028}",
    "\u{c}",
    ": ",
    " #",
    "\"",
    "---",
    "tag: 1\n",
    "[a](references/b.md)",
    "`",
];

/// The line and column of `offset`, worked out the slow and obvious way.
fn position(text: &str, offset: usize, width: fn(char) -> usize) -> Value {
    let before = text[..offset].replace("\r\n", "\n").replace('\r', "\n");
    json!({ "line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().chars().map(width).sum::<usize>() })
}

fn cursor_places(text: &str) -> Vec<usize> {
    (0..=text.len())
        .filter(|&at| {
            text.is_char_boundary(at)
                && !(text[..at].ends_with('\r') && text[at..].starts_with('\n'))
        })
        .collect()
}

const FIELDS: &[&str] = &[
    "a: plain",
    "b: 1.10 # note",
    "# above\nc: 'it''s'",
    "d: |\n  one\n   two",
    "e: [x, y]",
    "f:\n- x # first\n- y",
    "g:\n    h: {i: [1]}",
    "j:",
    "k: >+\n  kept\n",
    "\"l m\": \"\\t\"",
    "license: MIT",
    "model: inherit",
    "allowed-tools: [Read, Grep]",
    "",
];
const METADATA: &[&str] = &[
    "",
    "metadata:",
    "metadata: {}",
    "metadata: {z: y}",
    "metadata:\n   z: 1\n   # end",
    "metadata: # ours\n  a: taken",
    "metadata:\n  z: |\n    text",
];

const PROSE: &[&str] = &[
    "## Use\n\nText.",
    "### Use",
    "## Other one\n\nMore.",
    "Setext\n------",
    "[a](#use)",
    "[b](references/tables.md#heights)",
    "See `references/tables.md`.",
    "Read notes.md now.",
    "[c][d]",
    "![e](<assets/a b.png>)",
    "```sh\npython ${CLAUDE_SKILL_DIR}/scripts/run.py\n# no heading\n```",
    "- [f](./notes.md#top-notes)",
    "[g](references/)",
    "> quoted `scripts/run.py`",
    "<a id=\"spot\"></a>\n\n[h](#spot)",
];

/// How many references resolve with their anchor, how many do not, and all the Markdown.
fn survey(project: &Project) -> (usize, usize, String) {
    let loaded = load(project);
    let (mut whole, mut broken, mut text) = (0, 0, String::new());
    for subject in
        project.files().iter().filter_map(|path| loaded.workspace().subject(&project.path(path)))
    {
        for reference in subject.document.references() {
            let resolution = subject.resolver().resolve(reference);
            let has_anchor = |path| {
                reference.decoded_fragment(subject.text()).is_none_or(|name| {
                    subject.workspace.document(path).markdown().anchor(&name).is_some()
                })
            };
            *(if resolution.target().is_some_and(|target| has_anchor(&target.path)) {
                &mut whole
            } else {
                &mut broken
            }) += 1;
        }
        text += subject.text();
    }
    (whole, broken, text)
}

#[test]
fn the_server_after_any_edits_agrees_with_a_string_and_with_check() {
    let inputs = (vec((any::<Index>(), 0..6usize, select(TYPED)), 1..25), any::<bool>());
    for_all(24, inputs, |(edits, is_utf8)| {
        let (encoding, width): (_, fn(char) -> usize) =
            if is_utf8 { ("utf-8", char::len_utf8) } else { ("utf-16", char::len_utf16) };
        let mut text = skill("", "😀 [a](references/tables.md) é\n");
        let project = Project::new(&[(SKILL, &text), TABLES]);
        let mut editor = Editor::with(project, |params| {
            params["capabilities"]["general"] = json!({ "positionEncodings": [encoding] })
        });
        editor.open(SKILL);
        for (place, length, typed) in edits {
            let places = cursor_places(&text);
            let first = place.index(places.len());
            let (start, end) = (places[first], places[(first + length).min(places.len() - 1)]);
            let range = json!({ "start": position(&text, start, width), "end": position(&text, end, width) });
            text.replace_range(start..end, typed);
            editor.change(SKILL, json!({ "range": range, "text": typed }), text.clone());
        }
        let live = editor.diagnostics(SKILL);
        editor.project.write(SKILL, &text);
        let checked = editor.project.run("check --json").json()["diagnostics"].take();
        let as_position = |place: &Value| {
            let wanted = json!({ "line": place["line"].as_u64().unwrap() - 1, "character": place["column"].as_u64().unwrap() - 1 });
            position(
                &text,
                cursor_places(&text)
                    .into_iter()
                    .find(|&at| position(&text, at, |_| 1) == wanted)
                    .unwrap(),
                width,
            )
        };
        let checked = checked.as_array().unwrap().iter().filter(|found| found["path"] == SKILL);
        let checked: Vec<_> = checked
            .map(|found| {
                json!([
                    found["rule"],
                    found["message"],
                    as_position(&found["start"]),
                    as_position(&found["end"])
                ])
            })
            .collect();
        let live: Vec<_> = live
            .iter()
            .map(|found| {
                json!([
                    found["code"],
                    found["message"],
                    found["range"]["start"],
                    found["range"]["end"]
                ])
            })
            .collect();
        assert_eq!(live, checked);

        // The preview of a link to the file itself shows what the server holds.
        editor.open_with(TABLES.0, "[a](../SKILL.md)");
        let preview = editor.ask("hover", TABLES.0, "SKILL")["contents"]["value"].take();
        editor.open_with(SKILL, &text);
        assert_eq!(preview, editor.ask("hover", TABLES.0, "SKILL")["contents"]["value"].take());
    });
}

#[test]
fn every_fix_of_any_mix_of_fields_is_sound() {
    let inputs = (proptest::sample::subsequence(FIELDS, 1..5), select(METADATA), any::<Index>());
    for_all(96, inputs, |(fields, metadata, place)| {
        let mut lines = fields.clone();
        lines.insert(place.index(lines.len() + 1), metadata);
        let found = findings(&skill(&lines.join("\n"), "Body.\n"));
        assert!(!found.iter().any(|finding| finding.contains(" error")), "{found:?}");
    });
}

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
                        "---",
                    ][..],
                ),
            ),
            1..20,
        ),
    );
    for_all(96, inputs, |(paragraphs, edits)| {
        let describe =
            |document: &Document| format!("{:?} {:?}", document.references(), document.markdown());
        let mut document =
            Document::new(SKILL.into(), skill("license: LICENSE", &paragraphs.join("\n\n")));
        for (place, length, typed) in edits {
            document.references();
            let (mut text, start) = (document.text.clone(), place.index(document.text.len()));
            text.replace_range(start..(start + length).min(text.len()), typed);
            document = document.edited(text.clone());
            assert_eq!(describe(&document), describe(&Document::new(SKILL.into(), text)));
        }
    });
}

#[test]
fn no_refactoring_breaks_a_reference_or_loses_text() {
    let inputs = (
        vec(select(PROSE), 1..12),
        any::<Index>(),
        select(&["moved.md", "references/deep/er.md", "assets/x y.md", "currents"][..]),
        any::<bool>(),
    );
    for_all(96, inputs, |(paragraphs, place, name, extracts)| {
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
        let (whole, broken, before) = survey(&project);
        let loaded = load(&project);
        let subject = loaded.workspace().subject(&project.path(SKILL)).unwrap();
        let document = &subject.document;
        let change = if extracts {
            extract::extract(&subject, place.get(&extract::sections(&subject)).span.start)
        } else {
            let references = document
                .references()
                .iter()
                .flat_map(|reference| [reference.span.start, reference.span.end]);
            let places: Vec<usize> =
                references.chain([document.text.find("tides").unwrap()]).collect();
            let place = *place.get(&places);
            let is_heading = rename::prepare(&subject, place)
                .is_ok_and(|found| found.is_some_and(|found| !found.moves_files));
            rename::rename(&subject, place, if is_heading { "Use" } else { name })
        };
        let Ok(change) = change else { return };
        skill_lsp::host::write::apply(&change).unwrap();
        let (whole_after, broken_after, after) = survey(&project);
        assert!(whole_after >= whole && broken_after <= broken, "{after}");
        for words in ["Text.", "More.", "# no heading", "> quoted", "[c][d]", "now."] {
            assert_eq!(before.matches(words).count(), after.matches(words).count(), "{}", after);
        }
    });
}

#[test]
fn a_cursor_inside_a_line_end_counts_as_before_it() {
    let project = Project::new(&[(SKILL, "---\r\nallowed-tools: Re\r\n")]);
    let loaded = load(&project);
    let subject = loaded.workspace().subject(&project.path(SKILL)).unwrap();
    assert_eq!(completion::at(&subject, subject.text().len() - 1)[0].span.of(subject.text()), "Re");
}

#[test]
fn fixes_that_would_break_the_yaml_are_not_applied() {
    let text = "---\n\u{feff}description: Reads.\n---\n";
    let project = Project::new(&[(SKILL, text)]);
    project.run("check --fix");
    assert_eq!(project.read(SKILL), text);
}

#[test]
fn every_prefix_of_every_fixture_answers_every_request_at_every_position() {
    let mut answers = 0;
    for project in ["demo", "valid"].map(Project::fixture) {
        let mut loaded = load(&project);
        for (path, text) in
            project.files().iter().map(|path| (project.path(path), project.read(path)))
        {
            for prefix in cursor_places(&text).into_iter().map(|end| &text[..end]) {
                let document = Arc::new(Document::new(path.clone(), prefix.into()));
                Arc::make_mut(&mut loaded.buffers)
                    .insert(path.clone(), Buffer { document, origin: Origin::Editor });
                let subject = loaded.workspace().subject(&path).unwrap();
                let whole = Span::whole(prefix);
                for finding in lint::check(&subject, &Reach::default(), FixScope::All) {
                    assert!(prefix.get(finding.span.range()).is_some());
                }
                answers += actions::quick_fixes(&subject, whole).len()
                    + references::find(&subject, prefix.len(), true).len();
                answers += outline::symbols(&subject.document).len()
                    + outline::folds(&subject.document).len();
                answers += navigation::links(&subject).len() + hints::within(&subject, whole).len();
                for offset in cursor_places(prefix) {
                    assert!(
                        completion::at(&subject, offset)
                            .iter()
                            .take(1)
                            .all(|item| prefix.get(item.span.range()).is_some()
                                && item.span.has_cursor(offset))
                    );
                    let found = [
                        hover::at(&subject, offset).is_some(),
                        navigation::definition(&subject, offset).is_some(),
                        rename::prepare(&subject, offset).is_ok(),
                        actions::extraction(&subject, Span::at(offset), true).is_some(),
                    ];
                    answers += found.iter().filter(|found| **found).count();
                }
            }
        }
    }
    assert!(answers > 10_000);
}
