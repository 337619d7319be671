use crate::document::reference::{Base, Reference};
use crate::lint::rules::prelude::*;
use crate::refactor::Change;
use crate::text::{paths, words};

/// Points the reference at the skill's file whose name is nearest.
pub fn use_nearest_file(context: &Context, reference: &Reference) -> Option<Fix> {
    let written = reference.decoded(context.text);
    let name = written.rsplit(['/', '\\']).next().filter(|name| !name.is_empty())?;
    // A link to another skill's SKILL.md is not a slip for our own.
    if written.ends_with("/SKILL.md") {
        return None;
    }
    let stem = paths::split_extension(name).0.to_lowercase();
    let near = context.file_stems().within(&stem, slips_allowed(&stem));
    let others = near
        .into_iter()
        .map(|(_, index)| &context.skill_files()[index])
        .filter(|file| **file != context.document.path);
    let (_, file) =
        others.filter_map(|file| Some((slips(name, paths::file_name(file))?, file))).min()?;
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

/// A file in the named folder whose name is nearly the written one. Cheap enough for a keystroke.
pub fn near_miss(context: &Context, reference: &Reference) -> Option<String> {
    const MOST_COMPARED: usize = 100;
    let written = reference.decoded(context.text);
    let (folder, name) = written.rsplit_once('/').unwrap_or(("", &written));
    let resolution = context.resolver.follow(base_of(context, reference)?, folder);
    let folder = resolution.target().filter(|folder| {
        paths::is_within(&folder.path, context.subject.home()) && !folder.passes_symlink
    })?;
    let listing = context
        .workspace
        .files
        .listing(&folder.path)
        .filter(|listing| listing.entries().len() <= MOST_COMPARED)?;
    let files = listing.entries().iter().filter(|entry| !entry.item.is_folder);
    files
        .filter_map(|entry| Some((slips(name, &entry.name)?, &entry.name)))
        .min()
        .map(|(_, name)| name.clone())
}

/// How far two file names are apart, if they differ a little in the stem, or only in the extension.
fn slips(written: &str, name: &str) -> Option<usize> {
    let (wanted, wanted_extension) = paths::split_extension(written);
    let (stem, extension) = paths::split_extension(name);
    let wanted = wanted.to_lowercase();
    let slips = words::distance(&wanted, &stem.to_lowercase(), slips_allowed(&wanted))?;
    if extension == wanted_extension { Some(slips) } else { (slips == 0).then_some(1) }
}

fn slips_allowed(stem: &str) -> usize {
    ((stem.chars().count() + 1) / 4).min(3)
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

/// A link starts from its document, and any other path from the skill.
fn base_of<'a>(context: &Context<'a>, reference: &Reference) -> Option<&'a std::path::Path> {
    match reference.base {
        Base::Relative if reference.is_link() => Some(context.document.folder()),
        _ => context.skill.map(|skill| skill.root.as_path()),
    }
}
