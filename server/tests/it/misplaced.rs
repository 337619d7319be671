//! The fix that moves a skill to where its client looks.

use crate::support::{CLAUDE_SKILL, Editor, machine, named_skill};

#[test]
fn check_offers_to_move_a_skill_to_where_its_client_looks() {
    for (from, to) in [
        (".claude/skill/tides", ".claude/skills/tides"),
        (".agents/skils/tides", ".agents/skills/tides"),
        (".claude/skills/sea/tides", ".claude/skills/tides"),
        (".agents/skills", ".agents/skills/tides"),
    ] {
        let make = || {
            let project = machine(&format!("{from}=tides"));
            if from.ends_with("tides") {
                project.write(&format!("{from}/LICENSE"), "Free.\n");
            }
            project
        };
        let (fixed, patched) = (make(), make());
        assert!(fixed.run("check").stdout.contains("Move it to"), "{from}");
        let moved: Vec<String> =
            fixed.files().iter().map(|file| file.replacen(from, to, 1)).collect();
        fixed.run("check --fix --unsafe-fixes --select misplaced-skill,client-rejects");
        assert_eq!(fixed.files(), moved);
        patched.write(
            "../fix.patch",
            patched
                .run("check --diff --unsafe-fixes --select misplaced-skill,client-rejects")
                .stdout,
        );
        patched.git("apply ../fix.patch");
        assert_eq!(patched.files(), fixed.files());
    }
    let mut editor = Editor::with(machine(".claude/skills/sea/tides"), |_| {});
    editor.project.write("CLAUDE.md", "See [it](.claude/skills/sea/tides/SKILL.md).");
    editor.act(".claude/skills/sea/tides/SKILL.md", "---", "Move it to");
    assert_eq!(editor.project.read("CLAUDE.md"), format!("See [it]({CLAUDE_SKILL})."));
    assert!(editor.project.read(CLAUDE_SKILL).contains("tides"));
}

#[test]
fn no_fix_renames_a_root_file_or_moves_a_disabled_skill_or_causes_a_name_collision() {
    let project = machine(
        ".claude/skills=tides .claude/skills/.off/old .claude/skills/a/twin .claude/skills/b/twin",
    );
    assert_eq!(project.run("check --fix --unsafe-fixes").status, 1);
    assert_eq!(project.read(CLAUDE_SKILL), named_skill("tides", "", ""));
    assert_eq!(project.files().iter().filter(|file| file.matches('/').count() == 4).count(), 3);
}
