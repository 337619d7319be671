//! Holds the `SERDE_YAML` dialect against the crate that it models.

use std::cell::Cell;

use proptest::collection::vec;
use proptest::sample::select;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::support::for_all;
use crate::spec::dialect::SERDE_YAML;
use crate::syntax::loading::{BlockParser, ValueKind};
use crate::syntax::yaml;
use crate::text::Span;

const KEYS: &[&str] = &["name", "description", "metadata", "other", "\"name\"", "<<", "12", "a b"];
const SEPARATORS: &[&str] = &[" ", " ", " ", "  ", "\t", " \t", "\n  ", "\n\t", " # note\n  "];
#[rustfmt::skip]
const VALUES: &[&str] = &[
    "", "~", "null", "text", "two words", "1.10", "0x1F", "1_000", "true", "yes", "2024-02-30", "=",
    "a: b", "a:b", "a #b", "a#b", "a\tb", "a\n  b", "a\nb", "a\n\n  b", "a\n  \tb", "é字😀",
    "'it''s'", "'a\n  b'", "'a\nb'", "'a'#b", "'a' b", "'a",
    "\"a\\nb\"", "\"a\\qb\"", "\"\\ud83d\\ude00\"", "\"\\u00e9\"", "\"a\\/b\"", "\"a\tb\"", "\"a\nb\"", "\"a\"#b",
    "|\n  a\n  b", ">-\n  a\n  b", "|+\n  a\n", "|\n\ta", "|\n  \ta", "|2\n   a", ">\na", "| # note\n  a",
    "[a, b]", "[a,\nb]", "[a,\n\tb]", "[a?b]", "[:a]", "[a:]", "[a] b", "[a]#b", "[a", "[]",
    "{a: b}", "{a:b}", "{\"a\":1}", "{a: b, a: c}", "{{a}}", "{a: b,}",
    "\n  a: b", "\n  a: b\n  a: c", "\n  a: b\n c: d", "\n- a", "\n  - a\n  - b", "\n-\ta", "\n  ? a\n  : b",
    "&x a", "&x [a]", "&x.y a", "*x", "!!str 1", "!!int many", "!own a", "! a", "!!null ~", "!!binary YQ==",
    "@a", "`a`", "%a", "- a", "? a", "-a", "a\u{1}b", "\"a\u{7f}b\"", "a # \u{1}", "a\u{85}b", "a\u{2028}  b",
    "\"a\u{2028}b\"", "a\u{feff}b", "a\u{fffe}",
];

/// The struct that the Rust clients deserialize into.
#[derive(Deserialize)]
struct Frontmatter {
    name: Option<String>,
    description: Option<String>,
    #[serde(rename = "metadata")]
    _metadata: Option<IgnoredAny>,
}

/// The name and the description, or `None` if the block is refused.
type Outcome = Option<[Option<String>; 2]>;

fn by_the_crate(block: &str) -> Outcome {
    let read: Frontmatter = serde_yaml::from_str(block).ok()?;
    // The model folds this line break into a space like any other, where the crate keeps it.
    Some([read.name, read.description].map(|text| Some(text?.replace('\u{2028}', " "))))
}

fn by_the_model(block: &str) -> Outcome {
    let parsed = yaml::parse_strictly(block, Span::whole(block), &[]);
    let blocks = BlockParser::new(block, Span::whole(block), &parsed);
    let fields = blocks.parse(block, &SERDE_YAML).filter(|fields| fields.is_map())?;
    let text = |key| match fields.get(key).map(|value| (fields.kind(value), value)) {
        None | Some((ValueKind::Null, _)) => Some(None),
        Some((ValueKind::List | ValueKind::Map, _)) => None,
        Some((_, value)) => Some(Some(fields.text(value).into_owned())),
    };
    Some([text("name")?, text("description")?])
}

#[test]
fn the_model_reads_what_the_crate_reads() {
    let line = (select(KEYS), select(SEPARATORS), select(VALUES));
    let accepted = Cell::new(0);
    for_all(5000, (vec(line, 1..4), select(&["\n", "\r\n"][..])), |(lines, ending)| {
        let lines =
            lines.iter().map(|(key, separator, value)| format!("{key}:{separator}{value}\n"));
        let block = lines.collect::<String>().replace('\n', ending);
        let expected = by_the_crate(&block);
        assert_eq!(by_the_model(&block), expected, "{block:?}");
        accepted.set(accepted.get() + usize::from(expected.is_some()));
    });
    assert!((1000..4000).contains(&accepted.get()), "{accepted:?} of 5,000 blocks were accepted");
}
