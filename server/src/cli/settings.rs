//! `check --show-settings`: the settings for one path, after flags, overrides and inferred targets.

use std::path::PathBuf;

use serde_json::{Map, Value, json};

use super::project::Project;
use super::{Result, Status, output};
use crate::config::Config;
use crate::config::globs::Globs;
use crate::config::{Pattern, RequiredSection};
use crate::lint::{levels, rules};
use crate::text::words::printable;
use crate::workspace::Skill;
use crate::workspace::settings::Settings;

pub fn print(project: &Project, written: Option<&PathBuf>, as_json: bool) -> Result<Status> {
    let workspace = &project.workspace;
    let named = written.map_or(Ok(project.folder.clone()), |path| project.locate(path))?;
    let shown = Some(project.display(&named)).filter(|path| !path.is_empty()).unwrap_or(".".into());
    let skill = Skill::at_or_above(workspace, &named);
    let path = match &skill {
        Some(skill) if workspace.is_folder(&named) => skill.file.clone(),
        None if workspace.is_folder(&named) => named.join("*"),
        _ => named,
    };
    let settings = Settings::load(workspace, &path, skill.as_ref());
    let default = Config::default();
    let config = settings.config_file().map_or(&default, |file| &file.config);
    let selection = &workspace.options.selection;
    let house = &settings.house;
    let patterns = house.patterns.iter().flat_map(|all| all.iter()).map(|pattern| {
    let [forbid, require] = [&pattern.forbid, &pattern.require].map(|own| own.as_ref().map(Pattern::as_str));
    json!({ "forbid": forbid, "require": require, "files": pattern.files.as_ref().map(Globs::patterns) })
});
    let rows = [
        ("path", json!(shown)),
        ("config", json!(settings.file.as_ref().map(|file| project.display(&file.path)))),
        ("excluded", json!(settings.excludes(&path))),
        ("targets", settings.targets().iter().map(|target| target.id).collect()),
        ("strict", json!(settings.strict())),
        ("level", json!(settings.lowest_listed_level().name())),
        ("exclude", json!([&config.exclude, selection.exclude.patterns()].concat())),
        ("skills-folder", json!(settings.skills_folder())),
        ("allowed-fields", json!(config.allowed_fields)),
        ("ignore-references", json!(config.ignore_references)),
        ("guidelines", json!(config.guidelines)),
        ("baseline", json!(config.baseline)),
        ("schema", json!(house.schema.as_deref())),
        ("max-lines", json!(house.max_lines)),
        ("max-tokens", json!(house.max_tokens)),
        (
            "required-sections",
            house
                .required_sections
                .iter()
                .flat_map(|all| all.iter())
                .map(RequiredSection::as_written)
                .collect(),
        ),
        (
            "required-files",
            house
                .required_files
                .iter()
                .flat_map(|all| all.iter())
                .flat_map(Globs::patterns)
                .cloned()
                .collect(),
        ),
        (
            "forbidden-files",
            house.forbidden_files.iter().flat_map(Globs::patterns).cloned().collect(),
        ),
        ("listed-in", json!(house.listed_in.as_deref().unwrap_or_default())),
        ("patterns", patterns.collect()),
        ("suppressions", json!(!selection.ignores_suppressions)),
    ];
    let levels =
        rules::ALL.iter().map(|rule| (rule.name, json!(levels::of_rule(rule, &settings).name())));
    if as_json {
        let mut all: Map<String, Value> =
            rows.into_iter().map(|(key, value)| (key.into(), value)).collect();
        all.insert("rules".into(), levels.collect());
        output::print_json(&all)?;
    } else {
        let line = |(key, value): (&str, Value)| match value {
            Value::Null => format!("{key} = none\n"),
            _ => format!("{key} = {}\n", printable(&value.to_string())),
        };
        let [settings, levels]: [String; 2] =
            [rows.into_iter().map(line).collect(), levels.map(line).collect()];
        output::print_exact(&format!("{settings}\n[rules]\n{levels}"))?;
    }
    Ok(Status::Passed)
}
