//! What a client's own settings say about skills. Nothing else in those files is looked at.

use std::path::{Path, PathBuf};

use globset::Glob;
use serde_json::Value;

use super::client_files::{ClientFiles, SettingsFile};
use super::machine::Machine;
use crate::spec::client::Client;
use crate::spec::discovery::DisableSyntax;
use crate::spec::listing::CountLimit;
use crate::syntax::data::{at, texts};
use crate::text::paths;
use crate::workspace::Workspace;

pub struct EffectiveSettings {
    pub client: &'static Client,
    /// In order of precedence, the lowest first.
    files: Vec<SettingsFile>,
    pub problems: Vec<String>,
}

/// Everything that a setting can identify a skill by.
pub struct SkillIdentity<'a> {
    pub name: &'a str,
    pub folder: &'a str,
    pub file: &'a Path,
    pub is_in_project: bool,
    /// The name of the skill's plugin.
    pub plugin: Option<&'a str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SkillMode {
    On,
    Off,
    /// Listed without its description.
    NameOnly,
    /// Left out of the model's list.
    Manual,
}

impl EffectiveSettings {
    pub fn read(workspace: &Workspace, machine: &Machine, client: &'static Client) -> Self {
        let mut reader = ClientFiles::new(workspace, machine, client);
        let files = reader.settings(client.discovery.settings.files);
        let mut settings = Self { client, files, problems: reader.problems };
        settings.note_unexpanded_folders(machine);
        settings
    }

    /// The value from the file with the highest precedence that sets `key`.
    pub fn get(&self, key: &str) -> &Value {
        let mut values = self.files.iter().rev().map(|file| at(&file.value, key));
        values.find(|value| !value.is_null()).unwrap_or(&Value::Null)
    }

    pub fn count(&self, count: CountLimit) -> usize {
        self.get(count.setting).as_u64().map_or(count.default, |number| number as usize)
    }

    /// The added folders, each with whether a project's settings file added it.
    pub fn extra_folders(&self, machine: &Machine) -> Vec<(PathBuf, bool)> {
        let mut folders = Vec::new();
        let Some(rule) = &self.client.discovery.settings.extra_folders else { return folders };
        for file in self.files.iter().rev() {
            for written in
                texts(at(&file.value, rule.key)).filter(|text| !text.starts_with(['!', '-']))
            {
                let written = written.trim_start_matches('+');
                let base =
                    if rule.starts_at_file { paths::parent(&file.path) } else { machine.start() };
                let path = match written.strip_prefix("~/") {
                    Some(rest) => machine
                        .home
                        .as_ref()
                        .filter(|_| rule.expands_tilde)
                        .map(|home| home.join(rest)),
                    None => Some(base.join(written)),
                };
                // With the home folder off limits, a project's settings must not lead there.
                let may_read = |path: &PathBuf| {
                    machine.home.is_some() || paths::is_within(path, machine.project_root())
                };
                folders.extend(
                    path.map(|path| paths::normalize(&path))
                        .filter(may_read)
                        .map(|path| (path, file.is_in_project)),
                );
            }
        }
        let by_variable = rule.variable.and_then(|name| machine.variables.get(name));
        let written = by_variable.into_iter().flat_map(|value| value.split(',')).map(str::trim);
        folders.extend(
            written
                .filter(|path| !path.is_empty())
                .map(|path| (paths::join(machine.start(), path), false)),
        );
        folders
    }

    /// The setting that leaves out a folder with `file` in it, as "`key` in `file`".
    fn ignoring(&self, machine: &Machine, file: &Path) -> Option<String> {
        let key = self.client.discovery.settings.ignored_folders_key?;
        let contains_file = |written: &str| {
            let in_home = written.strip_prefix("~/").zip(machine.home.as_ref());
            let (path, base) =
                in_home.map_or((written, machine.start()), |(rest, home)| (rest, home));
            paths::is_within(file, &paths::join(base, path))
        };
        let source = self
            .files
            .iter()
            .find(|own| !own.is_in_project && texts(&own.value[key]).any(contains_file))?;
        Some(format!("`{key}` in {}", machine.quote(&source.path)))
    }

    fn note_unexpanded_folders(&mut self, machine: &Machine) {
        let Some(rule) = &self.client.discovery.settings.extra_folders else { return };
        if rule.expands_tilde {
            return;
        }
        for file in &self.files {
            if texts(at(&file.value, rule.key)).any(|folder| folder.starts_with('~')) {
                self.problems.push(format!(
                    "`{}` in {} has a path with `~`, which this client does not expand. Write it in full",
                    rule.key,
                    machine.quote(&file.path)
                ));
            }
        }
    }

    /// The skill's mode unless it is `On`, and the setting responsible, as "`key` in `file`".
    pub fn mode(
        &self,
        workspace: &Workspace,
        machine: &Machine,
        skill: &SkillIdentity,
    ) -> Option<(SkillMode, String)> {
        let rules = &self.client.discovery.settings;
        let source = |key: &str, file: &SettingsFile| {
            let trust = if rules.needs_trust && file.is_in_project {
                " (once the folder is trusted)"
            } else {
                ""
            };
            format!("`{key}` in {}{trust}", machine.quote(&file.path))
        };
        if let Some(source) = self.ignoring(machine, skill.file) {
            return Some((SkillMode::Off, source));
        }
        if let Some(key) = rules.enable_all_key
            && let Some(file) = self.files.iter().rfind(|file| at(&file.value, key).is_boolean())
            && at(&file.value, key) == false
        {
            return Some((SkillMode::Off, source(key, file)));
        }
        let (key, syntax) = rules.disable_key?;
        for file in self.files.iter().rev() {
            if let Some(mode) = file.mode(workspace, syntax, at(&file.value, key), skill) {
                return (mode != SkillMode::On).then(|| (mode, source(key, file)));
            }
        }
        None
    }
}

impl SettingsFile {
    /// `None` if this file has no setting for the skill.
    fn mode(
        &self,
        workspace: &Workspace,
        syntax: DisableSyntax,
        value: &Value,
        skill: &SkillIdentity,
    ) -> Option<SkillMode> {
        let on_if = |is_on: bool| if is_on { SkillMode::On } else { SkillMode::Off };
        let off_if = |is_off: bool| is_off.then_some(SkillMode::Off);
        match syntax {
            DisableSyntax::Overrides if skill.plugin.is_some() => None,
            DisableSyntax::Overrides => Some(match value[skill.folder].as_str()? {
                "off" => SkillMode::Off,
                "name-only" => SkillMode::NameOnly,
                "user-invocable-only" => SkillMode::Manual,
                _ => SkillMode::On,
            }),
            DisableSyntax::Names => off_if(texts(value).any(|name| {
                name == skill.name
                    || skill
                        .plugin
                        .is_some_and(|plugin| name.split_once(':') == Some((plugin, skill.name)))
            })),
            DisableSyntax::NamesInAnyCase => {
                off_if(texts(value).any(|name| name.to_lowercase() == skill.name.to_lowercase()))
            }
            DisableSyntax::Tables => {
                let names_skill = |table: &&Value| {
                    table["name"] == skill.name
                        || table["path"]
                            .as_str()
                            .is_some_and(|path| workspace.is_same_path(Path::new(path), skill.file))
                };
                value.as_array()?.iter().rfind(names_skill)?["enabled"].as_bool().map(on_if)
            }
            DisableSyntax::Permissions => {
                let rule = match value.as_object() {
                    Some(rules) => {
                        rules.iter().rfind(|(pattern, _)| matches(pattern, skill.name))?.1
                    }
                    None => value,
                };
                Some(on_if(rule.as_str()? != "deny"))
            }
            DisableSyntax::Exclusions => {
                let mut patterns = texts(value).filter_map(|text| text.strip_prefix('!'));
                off_if(
                    self.is_in_project == skill.is_in_project
                        && patterns.any(|pattern| matches(pattern, skill.folder)),
                )
            }
            DisableSyntax::Entries => value[skill.name]["enabled"].as_bool().map(on_if),
        }
    }
}

fn matches(pattern: &str, name: &str) -> bool {
    if !pattern.contains(['*', '?']) {
        return pattern == name;
    }
    Glob::new(pattern).is_ok_and(|glob| glob.compile_matcher().is_match(name))
}
