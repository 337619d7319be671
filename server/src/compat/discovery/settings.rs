//! What a client's own settings say about skills. Nothing else in those files is looked at.

use std::path::{Path, PathBuf};

use globset::Glob;
use serde_json::Value;

use super::Machine;
use crate::document::Unreadable;
use crate::spec::client::Client;
use crate::spec::client_settings::Switch;
use crate::spec::listing::Count;
use crate::spec::place::Base;
use crate::syntax::data::{self, at, texts};
use crate::text::paths;
use crate::workspace::Workspace;

pub struct Settings {
    pub client: &'static Client,
    /// The weakest first.
    files: Vec<File>,
    pub problems: Vec<String>,
}

struct File {
    path: PathBuf,
    is_in_project: bool,
    value: Value,
}

/// A skill, by everything that a setting can call it.
pub struct Named<'a> {
    pub name: &'a str,
    pub folder: &'a str,
    pub file: &'a Path,
    pub is_in_project: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    On,
    Off,
    /// Listed without its description.
    NameOnly,
    /// Left out of the model's list.
    Manual,
}

impl Settings {
    pub fn read(workspace: &Workspace, machine: &Machine, client: &'static Client) -> Self {
        let mut settings = Self { client, files: Vec::new(), problems: Vec::new() };
        let rules = &client.place.settings;
        let mut read = Vec::new();
        for &(base, path) in rules.files {
            for path in machine.locate(client, base, path).into_iter().rev() {
                if workspace.is_free(&path) || read.contains(&path) {
                    continue;
                }
                read.push(path.clone());
                let document = workspace.files.document(&path);
                let value = match &document.unreadable {
                    None => data::parse(&document.text, rules.language)
                        .map_err(|line| format!("line {line} does not parse")),
                    Some(Unreadable::Io(cause)) => Err(cause.clone()),
                    Some(Unreadable::TooLarge) => Err("it is too large".into()),
                    Some(_) => Err("it is not UTF-8".into()),
                };
                match value {
                    Ok(value) => {
                        settings.files.push(File { path, is_in_project: base != Base::Home, value })
                    }
                    Err(cause) => settings.problems.push(format!(
                        "Cannot read {}: {cause}. Its settings are left out",
                        machine.quote(&path)
                    )),
                }
            }
        }
        settings.note_unexpanded_folders(machine);
        settings
    }

    /// The value in the strongest file that has one.
    pub fn get(&self, key: &str) -> &Value {
        let mut values = self.files.iter().rev().map(|file| at(&file.value, key));
        values.find(|value| !value.is_null()).unwrap_or(&Value::Null)
    }

    pub fn count(&self, count: Count) -> usize {
        self.get(count.setting).as_u64().map_or(count.default, |number| number as usize)
    }

    /// Each with whether a project's file names it.
    pub fn extra_folders(&self, machine: &Machine) -> Vec<(PathBuf, bool)> {
        let mut folders = Vec::new();
        let Some(rule) = &self.client.place.settings.extra_folders else { return folders };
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
                    machine.home.is_some() || paths::is_within(path, machine.top())
                };
                folders.extend(
                    path.map(|path| paths::normalize(&path))
                        .filter(may_read)
                        .map(|path| (path, file.is_in_project)),
                );
            }
        }
        folders
    }

    fn note_unexpanded_folders(&mut self, machine: &Machine) {
        let Some(rule) = &self.client.place.settings.extra_folders else { return };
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

    /// What the settings make of a skill unless that is `On`, and "`key` in `file`".
    pub fn mode(
        &self,
        workspace: &Workspace,
        machine: &Machine,
        skill: &Named,
    ) -> Option<(Mode, String)> {
        let rules = &self.client.place.settings;
        let source = |key: &str, file: &File| {
            let trust = if rules.needs_trust && file.is_in_project {
                " (once the folder is trusted)"
            } else {
                ""
            };
            format!("`{key}` in {}{trust}", machine.quote(&file.path))
        };
        if let Some(key) = rules.main_switch
            && let Some(file) = self.files.iter().rfind(|file| at(&file.value, key).is_boolean())
            && at(&file.value, key) == false
        {
            return Some((Mode::Off, source(key, file)));
        }
        let (key, switch) = rules.switch?;
        for file in self.files.iter().rev() {
            if let Some(mode) = file.mode(workspace, switch, at(&file.value, key), skill) {
                return (mode != Mode::On).then(|| (mode, source(key, file)));
            }
        }
        None
    }
}

impl File {
    /// `None` if this file does not speak of the skill.
    fn mode(
        &self,
        workspace: &Workspace,
        switch: Switch,
        value: &Value,
        skill: &Named,
    ) -> Option<Mode> {
        let on_if = |is_on: bool| if is_on { Mode::On } else { Mode::Off };
        let off_if = |is_off: bool| is_off.then_some(Mode::Off);
        match switch {
            Switch::Overrides => Some(match value[skill.folder].as_str()? {
                "off" => Mode::Off,
                "name-only" => Mode::NameOnly,
                "user-invocable-only" => Mode::Manual,
                _ => Mode::On,
            }),
            Switch::Names => off_if(texts(value).any(|name| name == skill.name)),
            Switch::NamesInAnyCase => {
                off_if(texts(value).any(|name| name.to_lowercase() == skill.name.to_lowercase()))
            }
            Switch::Tables => {
                let means_it = |table: &&Value| {
                    table["name"] == skill.name
                        || table["path"]
                            .as_str()
                            .is_some_and(|path| workspace.is_same(Path::new(path), skill.file))
                };
                value.as_array()?.iter().rfind(means_it)?["enabled"].as_bool().map(on_if)
            }
            Switch::Permissions => {
                let rule = match value.as_object() {
                    Some(rules) => {
                        rules.iter().rfind(|(pattern, _)| matches(pattern, skill.name))?.1
                    }
                    None => value,
                };
                Some(on_if(rule.as_str()? != "deny"))
            }
            Switch::Exclusions => {
                let mut patterns = texts(value).filter_map(|text| text.strip_prefix('!'));
                off_if(
                    self.is_in_project == skill.is_in_project
                        && patterns.any(|pattern| matches(pattern, skill.folder)),
                )
            }
            Switch::Entries => value[skill.name]["enabled"].as_bool().map(on_if),
        }
    }
}

fn matches(pattern: &str, name: &str) -> bool {
    if !pattern.contains(['*', '?']) {
        return pattern == name;
    }
    Glob::new(pattern).is_ok_and(|glob| glob.compile_matcher().is_match(name))
}
