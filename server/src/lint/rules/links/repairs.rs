use super::suggestion::base_of;
use crate::document::reference::Reference;
use crate::lint::rules::prelude::*;
use crate::refactor::Change;
use crate::text::{paths, words};

/// "; did you mean `x`?", or nothing.
pub fn advice(context: &Context, reference: &Reference, meant: Option<&str>) -> String {
    let written = reference.decoded(context.text);
    let cause = match meant {
        _ if written.contains('\\') => "; only Windows takes a backslash for `/`".into(),
        Some(meant) => words::unseen_difference(&written, meant),
        None => String::new(),
    };
    cause + &words::did_you_mean(meant)
}

pub fn use_path(context: &Context, reference: &Reference, path: &str) -> Fix {
    let edit = Edit::replace(reference.path, reference.encode(context.text, path));
    Fix::guess(format!("Change to {}", code(path)), edit)
}

pub fn create_file(context: &Context, reference: &Reference) -> Option<Fix> {
    let written = reference.decoded(context.text);
    let path = paths::join(base_of(context, reference)?, &written);
    let skill = context.skill.filter(|skill| skill.contains(&path) && !written.ends_with('/'))?;
    let is_blocked = context.workspace.exists(&path)
        || path.ancestors().skip(1).any(|folder| context.workspace.is_file(folder));
    if is_blocked || !context.subject.confines(&path) {
        return None;
    }
    let title = format!("Create {}", code(&paths::relative(&skill.root, &path)));
    Some(Fix {
        files: Change::creating(path, String::new()),
        ..Fix::new(Safety::Manual, title, Vec::new())
    })
}
