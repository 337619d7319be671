//! The skill that a word on the command line means.

use std::path::Path;

use super::Result;
use super::project::Project;
use crate::spec::fields::SKILL_FILE;
use crate::text::paths;
use crate::text::typos::nearest;
use crate::text::words::{code, did_you_mean, join};
use crate::workspace::Skill;

/// `word` is a name, or the path of a skill's folder or file. The project's index must be filled.
pub fn find(project: &Project, word: &str) -> Result<Skill> {
    let (workspace, path) = (project.workspace(), project.locate(Path::new(word))?);
    let is_path = word.contains(std::path::is_separator) || word.contains('.');
    let at_path =
        Skill::holding(&workspace, &path).filter(|skill| skill.root == path || skill.file == path);
    let all = workspace.skills();
    let mut named: Vec<_> =
        all.answering_to(word).filter(|skill| !is_path && !skill.is_excluded).collect();
    if named.iter().any(|skill| skill.id() == word) {
        named.retain(|skill| skill.id() == word);
    }
    named.sort_by_key(|skill| &skill.file);
    match (&named[..], at_path) {
        (_, Some(skill)) => Ok(skill),
        ([skill], None) => Ok(Skill::at(&skill.file)),
        ([], None) if is_path => {
            Err(format!("{} is neither a {SKILL_FILE} nor a folder with one", code(word)))
        }
        ([], None) => {
            let meant = nearest(word, all.skills().iter().map(|skill| skill.id()));
            Err(format!("no skill here is called {}{}", code(word), did_you_mean(meant)))
        }
        (_, None) => {
            let places =
                named.iter().map(|skill| code(&project.display(paths::parent(&skill.file))));
            Err(format!(
                "several skills are called {}; name one by its path: {}",
                code(word),
                join(places, "or")
            ))
        }
    }
}
