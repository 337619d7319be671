//! Helpers for the tests inside the crate. Those that need no internals are shared with `tests/it`.

#[allow(dead_code, reason = "`tests/it` uses the rest")]
#[path = "../../../tests/it/support/editor.rs"]
mod editor;
mod evaluator;
mod faulty_fs;
mod memory_repo;
mod messages;
#[allow(dead_code, reason = "`tests/it` uses the rest")]
#[path = "../../../tests/it/support/project.rs"]
mod project;
#[path = "../../../tests/it/support/seeded.rs"]
mod seeded;
mod server;
#[path = "../../../tests/it/support/texts.rs"]
mod texts;

pub use editor::Editor;
pub use evaluator::{all_findings_in, findings, findings_in, fixed};
pub use faulty_fs::FaultyFs;
pub use memory_repo::MemoryRepo;
pub use messages::MessageSnapshot;
pub(crate) use messages::snapshot_messages;
pub use project::Project;
pub use seeded::for_all;
pub use server::serve;
pub use texts::*;

/// The project as it is on disk now.
pub fn load(project: &Project) -> crate::workspace::Workspace {
    memory_repo::indexed(std::sync::Arc::new(crate::host::Disk), project.root.clone())
}

/// Paragraphs from which property tests build a body.
pub const PROSE: &[&str] = &[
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
