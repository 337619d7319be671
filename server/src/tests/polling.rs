//! Where watches run out and the editor sends no events, the server rereads the workspace.

use std::sync::Arc;

use super::support::{Project, SKILL, TABLES, named_skill, serve, skill};
use crate::host::Disk;

#[test]
fn open_and_closed_files_follow_the_disk_without_watches_or_events() {
    let waves = "skills/waves/SKILL.md";
    let project = Project::new(&[
        (SKILL, &skill("", "[a](references/tables.md)")),
        (waves, &named_skill("waves", "a: b", "")),
    ]);
    let editor = &mut serve(Arc::new(Disk), project, true);
    editor.open(SKILL);
    editor.wait_for_rules(SKILL, &["broken-reference"]);
    editor.wait_for_rules(waves, &["unknown-field"]);
    editor.project.write(TABLES.0, TABLES.1);
    editor.project.write(waves, named_skill("waves", "", ""));
    editor.project.write("docs/ebb/SKILL.md", named_skill("flood", "", ""));
    editor.wait_for_rules(SKILL, &[]);
    editor.wait_for_rules(waves, &[]);
    editor.wait_for_rules("docs/ebb/SKILL.md", &["name-mismatch"]);
}
