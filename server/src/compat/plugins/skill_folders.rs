//! The folders of a plugin in which a client looks for skills, by the `skills` keys.

use std::path::{Path, PathBuf};

use super::fault::{Effect, Fault, FaultKind};
use crate::document::Document;
use crate::document::manifest::Repair;
use crate::spec::fields::SKILLS_FOLDER;
use crate::spec::plugins::SkillsKey;
use crate::syntax::json::{Json, JsonValue};
use crate::text::paths;
use crate::text::words::code;
use crate::workspace::Workspace;

/// The value of `skills` in a manifest or an entry.
#[derive(Clone, Copy)]
pub struct SkillsValue<'a> {
    pub document: &'a Document,
    pub value: &'a Json,
    /// It is in an entry whose source is the marketplace's own folder.
    pub is_root_entry: bool,
}

pub struct FolderReader<'a> {
    pub workspace: &'a Workspace,
    pub plugin: &'a Path,
    pub faults: &'a mut Vec<Fault>,
}

impl FolderReader<'_> {
    /// `None` if the keys change nothing. The manifest's value comes before the entry's.
    pub fn read(&mut self, rule: SkillsKey, values: &[SkillsValue]) -> Option<Vec<PathBuf>> {
        let first = *values.first()?;
        match rule {
            SkillsKey::Ignored => None,
            SkillsKey::Adds => Some(self.adding(values)),
            SkillsKey::Replaces => self.replacing(first),
            SkillsKey::ReplacesIfValid => self.replacing_if_valid(first),
        }
    }

    fn adding(&mut self, values: &[SkillsValue]) -> Vec<PathBuf> {
        let default = self.plugin.join(SKILLS_FOLDER);
        let mut folders = vec![default.clone()];
        for &skills in values {
            let listed = self.paths(skills, skills.value, Effect::IgnoresValue);
            // Several entries may share the marketplace's folder, each with some of its skills.
            let is_selection = skills.is_root_entry
                && listed.iter().all(|path| *path != default && path != self.plugin)
                && listed.iter().any(|path| self.workspace.exists(path));
            if is_selection {
                return listed;
            }
            folders.extend(listed);
        }
        folders
    }

    fn replacing(&mut self, skills: SkillsValue) -> Option<Vec<PathBuf>> {
        let value = skills.value;
        if matches!(value.value, JsonValue::Null) || value.text() == Some("") {
            return None;
        }
        let list = if value.is_object() { value.get("paths") } else { value };
        if !self.has_only_texts(skills, list, Effect::LoadsNoSkill) {
            return Some(Vec::new());
        }
        let mut folders = self.paths(skills, list, Effect::LoadsNoSkill);
        if folders.len() < list.items().len() {
            folders.clear();
        } else if value.is_object()
            && !matches!(value.get("exclusive").value, JsonValue::Bool(true))
        {
            folders.insert(0, self.plugin.join(SKILLS_FOLDER));
        }
        Some(folders)
    }

    fn replacing_if_valid(&mut self, skills: SkillsValue) -> Option<Vec<PathBuf>> {
        if matches!(skills.value.value, JsonValue::Null)
            || !self.has_only_texts(skills, skills.value, Effect::IgnoresValue)
        {
            return None;
        }
        let mut folders = Vec::new();
        for item in skills.value.items() {
            match item.text() {
                // Other clients take the plugin's own folder, so this is no fault.
                Some("." | "./") => {}
                Some(path) if !path.starts_with("./") && !leaves_folder(path) => {
                    let fault =
                        path_fault(skills, item, "must start with `./`", Effect::IgnoresValue);
                    self.faults.push(Fault { repair: Repair::add_prefix(item), ..fault });
                }
                _ => folders.extend(self.paths(skills, item, Effect::IgnoresValue)),
            }
        }
        Some(folders).filter(|folders| !folders.is_empty())
    }

    /// The paths in `list`, without those that may leave the plugin.
    fn paths(&mut self, skills: SkillsValue, list: &Json, effect: Effect) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        for (item, path) in list.items().iter().filter_map(|item| Some((item, item.text()?))) {
            let folder = paths::join(self.plugin, path);
            if !leaves_folder(path) {
                folders.push(folder);
            } else if paths::is_within(&folder, self.plugin) {
                self.faults.push(path_fault(
                    skills,
                    item,
                    "must start with `./` and have no `..`",
                    effect,
                ));
            } else {
                self.faults.push(path_fault(skills, item, "lies outside the plugin", effect));
            }
        }
        folders
    }

    fn has_only_texts(&mut self, skills: SkillsValue, list: &Json, effect: Effect) -> bool {
        let Some(other) = list.items().iter().find(|item| item.text().is_none()) else {
            return true;
        };
        let violations = skills.document.manifest().violations_in(other.span).iter().take(1);
        self.faults
            .extend(violations.map(|each| Fault::of_violation(skills.document, each, effect)));
        false
    }
}

fn leaves_folder(path: &str) -> bool {
    path.starts_with('/') || path.split('/').any(|name| name == "..")
}

fn path_fault(skills: SkillsValue, item: &Json, problem: &str, effect: Effect) -> Fault {
    let message = format!("{} {problem}", code(item.text().unwrap_or_default()));
    Fault::new(FaultKind::Path, skills.document, item.report_span(), message, effect)
}
