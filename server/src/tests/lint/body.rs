//! The rules about the Markdown body.

use super::in_body;
use crate::lint::Applicability::Unsafe;
use crate::tests::support::{
    NONE, SKILL, findings, findings_in, fixed, named_skill, skill, snapshot_messages,
};

#[test]
fn size() {
    snapshot_messages!();
    assert_eq!(findings(&skill("", &"x\n".repeat(496))), NONE);
    assert_eq!(
        findings(&skill("", &("x\n".repeat(496) + "excess"))),
        ["body-size warning: excess"]
    );
    assert!(
        findings(&skill("", &format!("{}\n", "word ".repeat(100)).repeat(60)))[0]
            .starts_with("body-size info")
    );
}

#[test]
fn hidden_characters() {
    snapshot_messages!();
    assert_eq!(
        in_body("🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f} 👩‍👩‍👧 \u{2067}שלום\u{2069}"),
        NONE
    );
    assert_eq!(
        in_body("a\u{202e}cba\u{202c}d"),
        ["hidden-characters warning: \u{202e}cba\u{202c}"]
    );
    assert_eq!(
        in_body("🏴\u{e0052}\u{e004d}\u{e007f}"),
        ["hidden-characters warning: \u{e0052}\u{e004d}\u{e007f}"]
    );
}

#[test]
fn mentions() {
    snapshot_messages!();
    let beside = |body: &str| {
        findings_in(&[
            (SKILL, &skill("", body)),
            ("skills/berth-plans/SKILL.md", &named_skill("berth-plans", "", "")),
        ])
    };
    assert_eq!(beside("Use $berth-plan now."), ["unknown-skill info: berth-plan"]);
    assert_eq!(
        beside(
            "/berth-plans, /tmp, /api/berth-plan, $HOME, GET /berth-plan, /berth-plan.md, /other:berth-plan"
        ),
        NONE
    );
}

#[test]
fn fences_and_conflicts() {
    snapshot_messages!();
    let in_body = |body: &str| findings(&skill("", body));
    assert_eq!(in_body("````sh\na\n```\n\n## B\n"), ["unclosed-fence warning: ````sh"]);
    assert_eq!(in_body("```sh\na\n\n## B\n\n```py\nb\n```\n"), ["unclosed-fence warning: ```sh"]);
    assert_eq!(in_body("~~~\na\n"), ["unclosed-fence info: ~~~"]);
    for closed in
        ["```\na\n```", "- a\n\n  ```\n  b\n  ```\n", "> ```\n> a\n> ```\n\n", "a\n\n    ```\n"]
    {
        assert_eq!(in_body(closed), NONE, "{closed}");
    }
    let nested = |outer: &str| skill("", &format!("{outer}md\n```sh\na\n```\n{outer}\n\n## B\n"));
    assert_eq!(fixed(&nested("```"), Unsafe), nested("````"));

    let conflict = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> ebb\n";
    assert_eq!(in_body(conflict), ["conflict-marker warning: <<<<<<< HEAD"]);
    assert_eq!(in_body(&format!("```\n{conflict}```\n")), NONE);
    assert_eq!(in_body(&format!("```\n<<<<<<< ours\n```\n\n{conflict}")), in_body(conflict));
}
