//! A new skill from the template.

use std::path::Path;

use super::preconditions::{check_name, check_untaken};
use super::template::{self, Part};
use super::warnings;
use super::{Change, Result};
use crate::spec::fields::SKILL_FILE;
use crate::spec::limits;
use crate::syntax::yaml::scalar;
use crate::text::words::join;
use crate::text::words::{capitalized, code, one_line, thousands};
use crate::workspace::settings::Settings;
use crate::workspace::{Skill, Workspace};

pub const DESCRIPTION_PLACEHOLDER: &str =
    "Say what this skill does and when an agent should use it.";

/// Creates `parent/name/SKILL.md`.
pub fn create(
    workspace: &Workspace,
    parent: &Path,
    name: &str,
    description: Option<&str>,
) -> Result<Change> {
    check_name(name)?;
    let description = one_line(description.unwrap_or(DESCRIPTION_PLACEHOLDER));
    if !(1..=limits::DESCRIPTION).contains(&description.chars().count()) {
        return Err(format!(
            "A description must have 1 to {} characters.",
            thousands(limits::DESCRIPTION)
        ));
    }
    let skill = Skill::at(&parent.join(name).join(SKILL_FILE));
    let listing = workspace.files.listing(parent).unwrap_or_default();
    if !workspace.is_free(&skill.root) || listing.find(name).is_some() {
        return Err(format!("{} already exists there.", code(name)));
    } else if parent.ancestors().any(|folder| workspace.is_file(folder)) {
        return Err("The place for the skill is a file, not a folder.".into());
    }
    check_untaken(workspace, &skill.root, &skill.root)?;
    let title = capitalized(&name.replace('-', " "));
    let [name, description] = [name, &description].map(scalar::write);
    let settings = Settings::load(workspace, &skill.file, Some(&skill));
    if let Some(Err(cause)) = settings.schema.as_deref() {
        return Err(format!("The repository's schema cannot be used: {cause}."));
    }
    let (mut fields, mut left_to_do) = (String::new(), Vec::new());
    for part in template::required_fields(&settings) {
        match part {
            Part::Text(text) => fields += &text,
            Part::Blank(key) => left_to_do.push(format!("a value for {}", code(&key.name))),
        }
    }
    let sections = template::required_sections(&settings);
    let text = format!(
        "---\nname: {name}\ndescription: {description}\n{fields}---\n\n# {title}\n\nWrite the steps that the agent should follow.\n{sections}"
    );

    let ignored = warnings::newly_ignored(workspace, None, &skill.file);
    let mut change = Change::creating(skill.file, text);
    change.warnings.extend(ignored);
    let files = settings.house.required_files.iter().flat_map(|all| all.iter());
    left_to_do.extend(
        files.filter(|glob| !glob.matches(SKILL_FILE)).map(|glob| code(&glob.patterns()[0])),
    );
    let lists = settings.house.listed_in.iter().flat_map(|all| all.iter());
    left_to_do.extend(lists.map(|list| format!("an entry in {}", code(list))));
    if !left_to_do.is_empty() {
        change.warnings.push(format!("This repository also requires {}.", join(left_to_do, "and")));
    }
    Ok(change)
}
