//! What a skill asks of the machine before a client lists it.

use serde_json::Value;

use super::machine::Machine;
use super::settings::EffectiveSettings;
use crate::compat::Loaded;
use crate::spec::discovery::SettingsFormat;
use crate::spec::systems::{HOST_OS, is_platform};
use crate::syntax::data::{self, texts};
use crate::text::words::{code, join};
use crate::workspace::Workspace;

/// What the skill needs and the machine lacks, such as "the program `jq`".
pub fn unmet(
    workspace: &Workspace,
    machine: &Machine,
    settings: &EffectiveSettings,
    name: &str,
    loaded: &Loaded,
    fields: &Value,
) -> Option<String> {
    let platforms = loaded.systems.iter().map(String::as_str);
    if let Some(system) = other_system(platforms, is_platform) {
        return Some(system);
    }
    let keys = settings.client.discovery.requirements;
    let metadata = decoded(&fields["metadata"]);
    let block = decoded(keys.iter().map(|key| &metadata[key]).find(|block| !block.is_null())?);
    if let Some(system) = other_system(texts(&block["os"]), str::eq_ignore_ascii_case) {
        return Some(system);
    }
    if block["always"] == true {
        return None;
    }
    let requires = &block["requires"];
    if let Some(program) = texts(&requires["bins"]).find(|name| !workspace.has_program(name)) {
        return Some(format!("the program {}", code(program)));
    }
    let choices: Vec<&str> = texts(&requires["anyBins"]).collect();
    if !choices.is_empty() && !choices.iter().any(|name| workspace.has_program(name)) {
        return Some(format!("the program {}", join(choices.into_iter().map(code), "or")));
    }
    let entry = &settings.get("skills.entries")[name];
    let is_set = |variable: &&str| {
        machine.variables.get(*variable).is_some_and(|value| !value.is_empty())
            || is_truthy(&entry["env"][variable])
            || (block["primaryEnv"] == *variable && is_truthy(&entry["apiKey"]))
    };
    if let Some(variable) = texts(&requires["env"]).find(|variable| !is_set(variable)) {
        return Some(format!("the variable {}", code(variable)));
    }
    let setting = texts(&requires["config"]).find(|key| !is_truthy(settings.get(key)))?;
    Some(format!("the setting {}", code(setting)))
}

/// A map may also be written as JSON in a string.
fn decoded(value: &Value) -> Value {
    match value.as_str() {
        Some(text) => data::parse(text, SettingsFormat::LooseJson).unwrap_or_default(),
        None => value.clone(),
    }
}

fn other_system<'a>(
    listed: impl Iterator<Item = &'a str>,
    stands_for: fn(&str, &str) -> bool,
) -> Option<String> {
    let listed: Vec<&str> = listed.collect();
    if listed.is_empty() || listed.iter().any(|word| stands_for(word, HOST_OS)) {
        return None;
    }
    Some(format!("the system {}", join(listed.into_iter().map(code), "or")))
}

fn is_truthy(value: &Value) -> bool {
    !(value.is_null() || *value == false || *value == 0 || *value == "")
}
