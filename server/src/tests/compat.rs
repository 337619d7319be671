//! The values that each client's loader ends up with.

use crate::compat;
use crate::spec::clients::client;
use crate::tests::support::{MemoryRepo, SKILL, described, frontmatter, named_skill, with_fields};
use crate::workspace::Skill;

#[test]
fn a_loaded_skill_is_what_that_client_got() {
    let clients =
        ["claude-code", "gemini", "opencode", "skills-cli", "hermes"].map(|id| client(id).unwrap());
    let loaded = |text: &str| {
        let (workspace, path) =
            (MemoryRepo::new(&[(SKILL, text)]).workspace(), MemoryRepo::path(SKILL));
        compat::load(&workspace, &workspace.document(&path), &Skill::at(&path), &clients)
    };
    let repaired = loaded(&described(">\n  Reads.\nargument-hint: [a] [b]"));
    let descriptions: Vec<_> = repaired.iter().map(|own| own.description.as_deref()).collect();
    assert_eq!(descriptions, [None, Some("Reads."), None, None, Some(">")]);
    assert!(!repaired[0].has_fields && repaired[1].has_fields);
    let guarded =
        loaded(&with_fields("disable-model-invocation: yes\nmetadata:\n  internal: true"));
    assert!(guarded[0].is_manual_only && !guarded[1].is_manual_only);
    assert!(guarded[3].is_hidden && !guarded[2].is_hidden);
    let undescribed = loaded(&frontmatter("name: tides"));
    assert!(undescribed[2].is_hidden && undescribed[2].has_fields);
    assert_eq!(loaded(&named_skill("sea/tides", "", ""))[1].name.as_deref(), Some("sea-tides"));
}
