//! Seeded property tests.

use std::collections::BTreeMap;
use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};
use skill_lsp::document::Document;
use skill_lsp::ide::{actions, completion, hints, hover, navigation, outline};
use skill_lsp::ide::{references, rename};
use skill_lsp::lint::{self, FixScope};
use skill_lsp::refactor::extract;
use skill_lsp::text::Span;
use skill_lsp::workspace::reach::Reach;
use skill_lsp::workspace::{Buffer, Origin};

use crate::support::{Editor, Project, SKILL, TABLES, findings, for_all, load, skill};
use skill_lsp::ide::actions::Work;
use skill_lsp::workspace::Subject;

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
fn a_bundled_file_has_the_same_findings_whether_or_not_it_is_only_skimmed() {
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
    let project = Project::new(&[
        (SKILL, &skill("", "`references/own.md`")),
        TABLES,
        ("skills/tides/references/own.md", ""),
        ("skills/tides/references/deep/more.md", ""),
        ("skills/tides/scripts/a b.py", ""),
        ("skills/tides/notes.md", ""),
        ("skills/berth-plans/SKILL.md", ""),
    ]);
    let loaded = load(&project);
    let own = loaded.workspace().subject(&project.path("skills/tides/references/own.md")).unwrap();
    let (mut skimmed, mut with_findings) = (0, 0);
    for (start, path) in STARTS.iter().flat_map(|start| PATHS.iter().map(move |path| (start, path)))
    {
        for end in ["", ")", ">)", "\">", "`"] {
            let [lazy, parsed] = [(); 2].map(|()| own.with_text(format!("{start}{path}{end}\n")));
            parsed.document.markdown();
            let [found, expected] = [&lazy, &parsed]
                .map(|subject| lint::check(subject, &Reach::default(), FixScope::None));
            assert_eq!(format!("{found:?}"), format!("{expected:?}"), "{}", lazy.text());
            skimmed += usize::from(!lazy.document.is_parsed());
            with_findings += usize::from(!found.is_empty());
        }
    }
    assert!(
        skimmed > 100 && with_findings > 100,
        "{skimmed} skimmed, {with_findings} with findings"
    );
}

#[test]
fn no_refactoring_breaks_a_reference_or_loses_text() {
    let inputs = (
        vec(select(PROSE), 1..12),
        any::<Index>(),
        select(&["moved.md", "references/deep/er.md", "assets/x y.md", "currents"][..]),
        any::<bool>(),
    );
    let applied = std::cell::Cell::new(0);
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
            let found = match rename::prepare(&subject, place) {
                Err(refusal) => return assert!(refusal.contains("an HTML id"), "{refusal}"),
                Ok(found) => found,
            };
            if found.is_none() {
                // Only a link to an anchor that is not there names nothing.
                assert!(document.reference_at(place).unwrap().fragment.is_some());
                return;
            }
            let current = found.as_ref().map_or("", |found| &found.current);
            let is_folder = current == "tides" || current.ends_with('/');
            let name = if is_folder { "currents" } else { name };
            let is_heading = found.is_some_and(|found| !found.moves_files);
            rename::rename(&subject, place, if is_heading { "Use" } else { name })
        };
        let change = change.unwrap();
        applied.set(applied.get() + usize::from(!change.is_empty()));
        skill_lsp::host::write::apply(&change).unwrap();
        let (whole_after, broken_after, after) = survey(&project);
        assert!(whole_after >= whole && broken_after <= broken, "{after}");
        for words in ["Text.", "More.", "# no heading", "> quoted", "[c][d]", "now."] {
            assert_eq!(before.matches(words).count(), after.matches(words).count(), "{}", after);
        }
    });
    assert!(applied.get() > 72, "only {} of the 96 cases changed anything", applied.get());
}

#[test]
fn a_cursor_inside_a_line_end_counts_as_before_it() {
    let project = Project::new(&[(SKILL, "---\r\nallowed-tools: Re\r\n")]);
    let loaded = load(&project);
    let subject = loaded.workspace().subject(&project.path(SKILL)).unwrap();
    assert_eq!(completion::at(&subject, subject.text().len() - 1)[0].span.of(subject.text()), "Re");
}

/// The spans that each feature gives for a whole document.
fn spans_in_document(subject: &Subject) -> Vec<(&'static str, Vec<Span>)> {
    let (document, whole) = (&subject.document, Span::whole(subject.text()));
    let findings = lint::check(subject, &Reach::default(), FixScope::All);
    let mut edits = Vec::new();
    for action in actions::quick_fixes(subject, whole) {
        if let Work::Ready(change) = action.work {
            edits.extend(change.ordered_edits().unwrap().into_iter().flat_map(|(_, edits)| edits));
        }
    }
    let usages = references::find(subject, whole.end, true)
        .into_iter()
        .filter(|usage| usage.path == document.path);
    vec![
        ("findings", findings.iter().map(|finding| finding.span).collect()),
        ("quick fixes", edits.iter().map(|edit| edit.span).collect()),
        ("references", usages.map(|usage| usage.span).collect()),
        ("symbols", outline::symbols(document).iter().map(|symbol| symbol.span).collect()),
        ("folds", outline::folds(document)),
        ("links", navigation::links(subject).iter().map(|(span, _)| *span).collect()),
        ("hints", hints::within(subject, whole).iter().map(|hint| Span::at(hint.offset)).collect()),
    ]
}

/// The span that each feature gives for the text under the cursor.
fn spans_at_cursor(subject: &Subject, offset: usize) -> [(&'static str, Option<Span>); 4] {
    [
        ("completion", completion::at(subject, offset).first().map(|item| item.span)),
        ("hover", hover::at(subject, offset).map(|(span, _)| span)),
        ("definition", navigation::definition(subject, offset).map(|(span, _)| span)),
        ("rename", rename::prepare(subject, offset).ok().flatten().map(|found| found.span)),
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
            for prefix in cursor_places(&text).into_iter().map(|end| &text[..end]) {
                let document = Arc::new(Document::new(path.clone(), prefix.into()));
                let buffer = Buffer { document, origin: Origin::Editor };
                Arc::make_mut(&mut loaded.buffers).insert(path.clone(), buffer);
                let subject = loaded.workspace().subject(&path).unwrap();
                for (feature, spans) in spans_in_document(&subject) {
                    assert!(
                        spans.iter().all(|span| prefix.get(span.range()).is_some()),
                        "{feature} in {prefix}"
                    );
                    *has_answered.entry(feature).or_default() |= !spans.is_empty();
                }
                for offset in cursor_places(prefix) {
                    actions::extraction(&subject, Span::at(offset), true);
                    for (feature, span) in spans_at_cursor(&subject, offset) {
                        // A cursor on the key `name` or on a heading's marks stands for the text after it.
                        let fits = |span: Span| {
                            prefix.get(span.range()).is_some()
                                && span.touches(subject.document.line_at(offset))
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
