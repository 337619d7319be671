//! What a skill asks of the machine before a client lists it.

use serde_json::Value;

use super::Machine;
use super::settings::Settings;
use crate::spec::client_settings::Language;
use crate::spec::place::Requirements;
use crate::syntax::data::{self, texts};
use crate::text::words::{code, join};
use crate::workspace::Workspace;

/// What the skill needs and the machine lacks, such as "the program `jq`".
pub fn unmet(
    workspace: &Workspace,
    machine: &Machine,
    settings: &Settings,
    name: &str,
    fields: &Value,
) -> Option<String> {
    let (keys, systems) = match settings.client.place.requirements {
        Requirements::None => return None,
        Requirements::Platforms(key, systems) => return other_system(&fields[key], systems),
        Requirements::Metadata(keys, systems) => (keys, systems),
    };
    let metadata = decoded(&fields["metadata"]);
    let own = decoded(keys.iter().map(|key| &metadata[key]).find(|own| !own.is_null())?);
    if let Some(system) = other_system(&own["os"], systems) {
        return Some(system);
    }
    if own["always"] == true {
        return None;
    }
    let requires = &own["requires"];
    if let Some(program) = texts(&requires["bins"]).find(|name| !workspace.files.has_program(name))
    {
        return Some(format!("the program {}", code(program)));
    }
    let choices: Vec<&str> = texts(&requires["anyBins"]).collect();
    if !choices.is_empty() && !choices.iter().any(|name| workspace.files.has_program(name)) {
        return Some(format!("the program {}", join(choices.into_iter().map(code), "or")));
    }
    let entry = &settings.get("skills.entries")[name];
    let is_set = |variable: &&str| {
        machine.variables.get(*variable).is_some_and(|value| !value.is_empty())
            || is_truthy(&entry["env"][variable])
            || (own["primaryEnv"] == *variable && is_truthy(&entry["apiKey"]))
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
        Some(text) => data::parse(text, Language::LooseJson).unwrap_or_default(),
        None => value.clone(),
    }
}

fn other_system(listed: &Value, [macos, linux, windows]: [&str; 3]) -> Option<String> {
    let own = if cfg!(target_os = "macos") {
        macos
    } else if cfg!(windows) {
        windows
    } else {
        linux
    };
    let listed: Vec<&str> = texts(listed).collect();
    if listed.is_empty() || listed.iter().any(|system| system.eq_ignore_ascii_case(own)) {
        return None;
    }
    Some(format!("the system {}", join(listed.into_iter().map(code), "or")))
}

fn is_truthy(value: &Value) -> bool {
    !(value.is_null() || *value == false || *value == 0 || *value == "")
}
