//! After any edits, the server holds the text that the editor holds.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::support::{Editor, Project, SKILL, TABLES, cursor_offsets, for_all, skill};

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
        for (choice, length, typed) in edits {
            let offsets = cursor_offsets(&text);
            let first = choice.index(offsets.len());
            let (start, end) = (offsets[first], offsets[(first + length).min(offsets.len() - 1)]);
            let range = json!({ "start": position(&text, start, width), "end": position(&text, end, width) });
            text.replace_range(start..end, typed);
            editor.change(SKILL, json!({ "range": range, "text": typed }), text.clone());
        }
        let live = editor.diagnostics(SKILL);
        editor.project.write(SKILL, &text);
        let checked = editor.project.run("check --json").json()["diagnostics"].take();
        let as_position = |reported: &Value| {
            let wanted = json!({ "line": reported["line"].as_u64().unwrap() - 1, "character": reported["column"].as_u64().unwrap() - 1 });
            position(
                &text,
                cursor_offsets(&text)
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
