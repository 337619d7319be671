use crate::lint::FileOperation;
use crate::lint::rules::prelude::*;
use crate::model::paths;
use crate::model::reference::{Base, Reference};
use crate::text::words;

/// Points the reference at the skill's file whose name is nearest.
pub fn use_nearest_file(context: &Context, reference: &Reference) -> Option<Fix> {
    let written = reference.decoded(context.text);
    let name = written.rsplit('/').next().filter(|name| !name.is_empty())?;
    let files = context.skill_files();
    let stem = |name: &'_ str| name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_lowercase();
    let wanted = stem(name);
    let score = |file: &std::path::PathBuf| {
        let own = paths::file_name(file);
        let other_extension = usize::from(own.rsplit('.').next() != name.rsplit('.').next());
        let slips = words::distance(&wanted, &stem(own), (wanted.chars().count() / 4).min(3))?;
        (slips == 0 || other_extension == 0).then_some(slips + other_extension)
    };
    // A link to another skill's SKILL.md is not a slip for our own.
    let others = files
        .iter()
        .filter(|file| **file != context.document.path && !written.ends_with("/SKILL.md"));
    let (_, file) = others.filter_map(|file| Some((score(file)?, file))).min()?;
    let path = paths::relative(base_of(context, reference)?, file);
    let path = if written.starts_with("./") && !path.starts_with("..") {
        format!("./{path}")
    } else {
        path
    };
    Some(Fix::guess(
        format!("Change to {}", code(&path)),
        Edit::replace(reference.path, reference.encode(context.text, &path)),
    ))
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
        operation: Some(FileOperation::Create(path, String::new())),
        ..Fix::new(Safety::Manual, title, Vec::new())
    })
}

/// A link starts from its document, and any other path from the skill.
fn base_of<'a>(context: &Context<'a>, reference: &Reference) -> Option<&'a std::path::Path> {
    match reference.base {
        Base::Relative if reference.is_link() => Some(context.document.folder()),
        _ => context.skill.map(|skill| skill.root.as_path()),
    }
}
