use crate::document::shape_check::{self, Coercion};
use crate::lint::rules::frontmatter::yaml_syntax;
use crate::lint::rules::prelude::*;
use crate::spec::fields::is_portable_name;
use crate::spec::{forma, limits};
use crate::syntax::yaml::Node;
use rustc_hash::FxHashSet;

pub static RULE: Rule = Rule {
    name: "guideline-metadata",
    level: Level::Error,
    aliases: &[
        "skills.invalidMetadata",
        "skills.invalidId",
        "skills.invalidTitle",
        "skills.invalidDescription",
        "skills.invalidTrigger",
        "skills.duplicateTrigger",
    ],
    summary: "A guideline's `skill:` block is invalid.",
    explanation: "It needs `id`, `title` and `description`, and may have `triggers`, `order` and \
                  `projection`. A guideline with an invalid block is left out of the catalogue.",
    fix: Some("quotes a value, or uses the nearest key or value (unsafe)."),
    example: super::example(
        "---\nskill:\n  id: mooring\n  description: How we moor.\n---\n\n## Agent Skill\n\nUse \
         two lines.\n",
    ),
    scope: Scope::File(&[Role::Guideline], check),
};

const MALFORMED: &[&str] = &["skills.invalidMetadata"];

fn check(context: &Context, out: &mut FindingSink) {
    let yaml = context.yaml();
    let Some(block) = yaml.entry("skill") else { return };
    for error in &yaml.errors {
        yaml_syntax::report(context.text, error, "", out).aliases(MALFORMED);
    }
    for (later, _) in yaml.duplicates() {
        out.add(later.key_span, format!("{} is set twice", code(&later.key))).aliases(MALFORMED);
    }
    for mismatch in
        shape_check::check_entry(context.text, block, &forma::SKILL_BLOCK, Coercion::Exact)
    {
        out.add(mismatch.span, &mismatch.message)
            .aliases(MALFORMED)
            .fix(|| Fix::from_mismatch(&mismatch));
    }
    values(&block.value, out);
}

fn values(block: &Node, out: &mut FindingSink) {
    let mut refuse =
        |node: Option<&Node>, is_bad: &mut dyn FnMut(&str) -> bool, aliases, message: &str| {
            if let Some(node) = node.filter(|node| node.string().is_some_and(&mut *is_bad)) {
                out.add(node.span, message).aliases(aliases);
            }
        };
    let mut is_blank = |text: &str| text.trim().is_empty();
    refuse(
        block.get("id"),
        &mut |id| !is_portable_name(id),
        &["skills.invalidMetadata", "skills.invalidId"],
        "`id` must be at most 64 lowercase ASCII letters, digits and single inner hyphens",
    );
    refuse(
        block.get("title"),
        &mut is_blank,
        &["skills.invalidMetadata", "skills.invalidTitle"],
        "`title` must not be blank",
    );
    refuse(
        block.get("description"),
        &mut |text| text.trim().is_empty() || text.trim().chars().count() > limits::DESCRIPTION,
        &["skills.invalidMetadata", "skills.invalidDescription"],
        "`description` must have 1 to 1,024 characters",
    );
    let mut seen = FxHashSet::default();
    for trigger in block.list("triggers").iter().map(Some) {
        refuse(
            trigger,
            &mut is_blank,
            &["skills.invalidMetadata", "skills.invalidTrigger"],
            "A trigger must not be blank",
        );
        let mut is_repeat =
            |text: &str| !text.trim().is_empty() && !seen.insert(text.trim().to_string());
        refuse(
            trigger,
            &mut is_repeat,
            &["skills.invalidMetadata", "skills.duplicateTrigger"],
            "This trigger is listed twice",
        );
    }
}
