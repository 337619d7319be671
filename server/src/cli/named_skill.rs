//! Finds the skill that a command-line argument names.

use std::path::Path;

use super::Result;
use super::project::Project;
use crate::spec::fields::SKILL_FILE;
use crate::text::paths;
use crate::text::typos::nearest;
use crate::text::words::{code, did_you_mean, join};
use crate::workspace::Skill;

/// A path may be a skill's folder or its file. The project's index must be filled.
pub fn find(project: &Project, name_or_path: &str) -> Result<Skill> {
    let (workspace, path) = (&project.workspace, project.locate(Path::new(name_or_path))?);
    let is_path = name_or_path.contains(std::path::is_separator) || name_or_path.contains('.');
    let at_path = Skill::at_or_above(workspace, &path)
        .filter(|skill| skill.root == path || skill.file == path);
    let all = workspace.skills();
    let mut named: Vec<_> =
        all.with_name(name_or_path).filter(|skill| !is_path && !skill.is_excluded).collect();
    if named.iter().any(|skill| skill.id() == name_or_path) {
        named.retain(|skill| skill.id() == name_or_path);
    }
    named.sort_by_key(|skill| &skill.file);
    match (&named[..], at_path) {
        (_, Some(skill)) => Ok(skill),
        ([skill], None) => Ok(Skill::at(&skill.file)),
        ([], None) if is_path => {
            Err(format!("{} is neither a {SKILL_FILE} nor a folder with one", code(name_or_path)))
        }
        ([], None) => {
            let suggestion = nearest(name_or_path, all.skills().iter().map(|skill| skill.id()));
            Err(format!(
                "no skill here is called {}{}",
                code(name_or_path),
                did_you_mean(suggestion)
            ))
        }
        (_, None) => {
            let folders =
                named.iter().map(|skill| code(&project.display(paths::parent(&skill.file))));
            Err(format!(
                "several skills are called {}; name one by its path: {}",
                code(name_or_path),
                join(folders, "or")
            ))
        }
    }
}
