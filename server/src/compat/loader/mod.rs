//! Does a client load this skill? Runs each client's stages on the text: framing, parsing with
//! the client's repair, and validation of the resulting fields.

mod altered;
mod blame;
mod body;
mod field_value;
mod fields;
mod forgiving;
mod framing;
mod loaded;
mod location;
mod openai_policy;
mod parsing;
mod required;
mod state;

pub use body::uses_of;
pub use loaded::Loaded;
pub use required::tags;

use std::sync::Arc;

use self::state::{Loader, ParsedSkill};
use super::installation::installations;
use super::verdict::{Assessment, Verdict};
use crate::document::Document;
use crate::spec::client::Client;
use crate::spec::clients::CLIENTS;
use crate::workspace::{FileContext, Skill, Workspace};

/// One assessment for each client, in the order of `CLIENTS`.
pub fn assess(file: &FileContext, skill: &Skill) -> Vec<Assessment> {
    let file = ParsedSkill {
        installations: installations(file.workspace, skill),
        expansions: body::first_uses(&file.document),
        ..ParsedSkill::new(file.workspace, &file.document, skill)
    };
    let assess = |client| {
        let reasons = run(&file, client).reasons;
        let verdict = reasons.iter().map(|reason| reason.verdict).max();
        Assessment { client, verdict: verdict.unwrap_or(Verdict::Loads), reasons }
    };
    CLIENTS.iter().map(assess).collect()
}

/// One result for each of `clients`.
pub fn load(
    workspace: &Workspace,
    document: &Arc<Document>,
    skill: &Skill,
    clients: &[&'static Client],
) -> Vec<Loaded> {
    let file = ParsedSkill::new(workspace, document, skill);
    clients.iter().map(|client| Loaded::new(run(&file, client))).collect()
}

fn run<'a>(file: &'a ParsedSkill<'a>, client: &'static Client) -> Loader<'a> {
    let mut loader = Loader::new(file, client);
    for stage in [framing::check, parsing::check, fields::check, body::check] {
        if !loader.is_finished {
            stage(&mut loader);
        }
    }
    loader
}
