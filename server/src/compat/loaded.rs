//! What a client holds of a skill once it has found and read the file.

use std::sync::Arc;

use super::{Cause, File, Reason};
use crate::document::Document;
use crate::spec::client::Client;
use crate::workspace::{Skill, Workspace};

pub struct Loaded {
    /// What the content of the file gives rise to. Its name, its place and its body are left out.
    pub reasons: Vec<Reason>,
    pub name: Option<String>,
    /// Before any limit cuts it. `None` if the client gets none from the frontmatter.
    pub description: Option<String>,
    /// Whether the file, or `agents/openai.yaml`, keeps it out of this client's list for the model.
    pub is_manual_only: bool,
    pub has_fields: bool,
    pub is_hidden: bool,
}

/// One result for each of `clients`. The document's body may be cut short.
pub fn load(
    workspace: &Workspace,
    document: &Arc<Document>,
    skill: &Skill,
    clients: &[&'static Client],
) -> Vec<Loaded> {
    let file = File {
        workspace: *workspace,
        document,
        stored: workspace.stored(document),
        skill,
        duplicates: document.yaml().duplicates(),
        first_line: document.first_line(),
        places: Vec::new(),
        expansions: Vec::new(),
    };
    let mut all = Vec::new();
    for client in clients {
        let mut reasons = file.assess(client).reasons;
        reasons.retain(|reason| !matches!(reason.cause, Cause::FileName | Cause::Place));
        let guard = document.yaml().get("disable-model-invocation");
        all.push(Loaded {
            reasons,
            has_fields: true,
            is_hidden: false,
            name: document.field_text("name").map(String::from),
            description: document.field_text("description").map(String::from),
            is_manual_only: client.reads("disable-model-invocation")
                && guard.is_some_and(|guard| guard.lenient_bool() == Some(true)),
        });
    }
    all
}
