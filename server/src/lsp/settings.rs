//! The editor's `skillLsp` settings. A wrong one is reported, and the rest still apply.

use serde_json::Value;

use crate::config::{Config, Level};
use crate::lint::rules;
use crate::spec::clients::{client, client_ids};
use crate::text::typos::nearest;
use crate::text::words::{code, did_you_mean};

pub const SECTION: &str = "skillLsp";
pub const KEYS: [&str; 7] =
    ["targets", "strict", "rules", "inlayHints", "codeLens", "workspaceDiagnostics", "readHome"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Features {
    pub inlay_hints: bool,
    pub code_lens: bool,
    pub workspace_diagnostics: bool,
    pub reads_home: bool,
}

pub struct EditorSettings {
    pub config: Config,
    pub features: Features,
    pub problems: Vec<String>,
}

/// Reads the section itself, or an object that holds it.
pub fn read(value: &Value) -> EditorSettings {
    let section = value.get(SECTION).unwrap_or(value);
    let mut problems = Vec::new();
    let mut switch = |key: &str| {
        let value = &section[key];
        problems.extend(
            (!value.is_null() && !value.is_boolean())
                .then(|| format!("`{SECTION}.{key}` must be true or false")),
        );
        value.as_bool()
    };
    let features = Features {
        inlay_hints: switch("inlayHints").unwrap_or(true),
        code_lens: switch("codeLens").unwrap_or(true),
        workspace_diagnostics: switch("workspaceDiagnostics").unwrap_or(false),
        reads_home: switch("readHome").unwrap_or(true),
    };
    let mut config = Config { strict: switch("strict"), ..Config::default() };
    let targets = section["targets"]
        .as_array()
        .map_or(std::slice::from_ref(&section["targets"]), Vec::as_slice);
    for id in targets.iter().filter(|id| !id.is_null()).map(|id| id.as_str().unwrap_or_default()) {
        match client(id) {
            // An editor's default is an empty list, which must leave the choice to the skill's place.
            Some(_) => config.targets.get_or_insert_default().push(id.into()),
            None => problems.push(format!(
                "`{SECTION}.targets` has the unknown target {}{}",
                code(id),
                did_you_mean(nearest(id, client_ids()))
            )),
        }
    }
    for (name, level) in section["rules"].as_object().into_iter().flatten() {
        match level.as_str().and_then(Level::from_name) {
            _ if rules::called(name).next().is_none() => {
                problems.push(format!(
                    "`{SECTION}.rules` has the unknown rule {}{}",
                    code(name),
                    did_you_mean(rules::nearest_name(name))
                ));
            }
            Some(level) => _ = config.rules.insert(name.clone(), level),
            None => problems.push(format!(
                "The level of {} in `{SECTION}.rules` must be off, hint, info, warning or error",
                code(name)
            )),
        }
    }
    EditorSettings { config, features, problems }
}
