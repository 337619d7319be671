//! Fixes settle, and the safe ones keep valid frontmatter valid, with its strings and its body.
#![no_main]

use serde_yaml::Mapping;
use skill_lsp::lint::Safety;
use skill_lsp::lint::fix_all::fix_all;
use skill_lsp::model::Document;
use skill_lsp::model::reach::Reach;
use skill_lsp_fuzz::with_subject;

fn values(document: &Document) -> Option<Mapping> {
    let is_sound = document.yaml().faults.is_empty() && document.has_fields();
    serde_yaml::from_str(
        document.frame().filter(|frame| is_sound && frame.close.is_some())?.yaml.of(&document.text),
    )
    .ok()
}

libfuzzer_sys::fuzz_target!(|fields: &str| {
    with_subject("SKILL.md", format!("---\n{fields}\n---\nBody.\n"), |subject| {
        fix_all(subject, &Reach::default(), Safety::Unsafe);
        let Some(text) = fix_all(subject, &Reach::default(), Safety::Safe).text else { return };
        let fixed = subject.with_text(text);
        assert_eq!(
            fix_all(&fixed, &Reach::default(), Safety::Safe).text,
            None,
            "{:?}",
            fixed.text()
        );
        let Some(before) =
            values(&subject.document).filter(|_| subject.document.body() == "Body.\n")
        else {
            return;
        };
        let after = values(&fixed.document).unwrap_or_else(|| panic!("{:?}", fixed.text()));
        assert_eq!(fixed.document.body(), "Body.\n");
        for (key, value) in before
            .iter()
            .filter(|(key, value)| key.is_string() && value.is_string() && **key != "allowed-tools")
        {
            let kept = after.get(key).or_else(|| after.get("metadata")?.get(key));
            assert_eq!(kept, Some(value), "{:?}", fixed.text());
        }
    });
});
