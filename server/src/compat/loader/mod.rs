//! Does a client load this skill? Runs each client's stages on the text: framing, parsing with
//! the client's repair, and validation of the resulting fields.

mod altered;
mod blame;
mod body;
mod field_value;
mod fields;
mod file;
mod forgiving;
mod framing;
mod loaded;
mod openai_policy;
mod parsing;
mod required;
mod state;

use crate::compat::Reason;
pub use body::uses_of;
pub use loaded::Loaded;
pub use required::tags;

use std::sync::Arc;

use self::state::{Loader, ParsedSkill};

use crate::document::Document;
use crate::spec::client::Client;
use crate::spec::clients::CLIENTS;
use crate::workspace::{FileContext, Skill, Workspace};

/// For each of `CLIENTS`, what keeps it from loading the whole skill.
pub fn reasons(file: &FileContext, skill: &Skill) -> Vec<Vec<Reason>> {
    let file = ParsedSkill {
        expansions: body::first_uses(&file.document),
        ..ParsedSkill::new(file.workspace, &file.document, skill)
    };
    CLIENTS.iter().map(|client| run(&file, client).reasons).collect()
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
