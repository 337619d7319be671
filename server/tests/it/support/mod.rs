mod editor;
mod messages;
mod project;
mod run;
mod seeded;
mod texts;
mod verdicts;

pub use editor::{Editor, apply_text_edits, frames};
pub use project::Project;
pub use run::Run;
pub use seeded::for_all;
pub use texts::*;
pub use verdicts::{assert_verdicts, assert_verdicts_in};

/// A skill in each of the folders. `folder=name` gives it another name than its folder's.
pub fn machine(folders: &str) -> Project {
    let project = Project::new(&[]);
    for entry in folders.split_whitespace() {
        let (folder, name) =
            entry.split_once('=').unwrap_or((entry, entry.rsplit('/').next().unwrap()));
        project.write(&format!("{folder}/SKILL.md"), named_skill(name, "", ""));
    }
    project
}
