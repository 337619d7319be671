//! Fixes that record a decision of the author in `skill-lsp.toml`.

use crate::config::{CONFIG_FILE, edit};
use crate::lint::context::Context;
use crate::lint::{Applicability, Fix};
use crate::refactor::Change;
use crate::refactor::{Refactoring, init};
use crate::text::paths;
use crate::text::words::code;
use crate::workspace::name_index::Fingerprint;

pub fn allow_field(context: &Context, key: &str) -> Option<Fix> {
    let title = format!("Allow {} in {CONFIG_FILE}", code(key));
    add_to_list(context, title, "allowed-fields", key)
}

/// Offers `skill-lsp init` for a top-level key that many skills have, in a workspace without a config.
pub fn declare_shared_fields(context: &Context, key: &str) -> Option<Fix> {
    const MIN_SKILLS: usize = 3;
    let workspace = context.workspace;
    let is_shared = workspace.skills().count_with(&Fingerprint::ExtraField(key)) >= MIN_SKILLS;
    let root = workspace
        .root_of(&context.document.path)
        .filter(|_| is_shared && context.settings.file.is_none())?;
    init::check_free(workspace, root).ok()?;
    let title =
        format!("Declare {} and the other shared fields in a new {}", code(key), init::SCHEMA_FILE);
    Some(Fix::refactoring(title, Refactoring::Init))
}

/// Adds the folder of the current file to `exclude`.
pub fn exclude_folder(context: &Context) -> Option<Fix> {
    let folder = context.document.folder();
    let base = match &context.settings.file {
        Some(_) => &context.settings.base,
        None => context.workspace.root_of(folder)?,
    };
    let path = Some(paths::relative(base, folder))
        .filter(|_| folder != base && paths::is_within(folder, base))?;
    // Without a slash, the pattern would match at any depth.
    let anchor = if path.contains('/') { "" } else { "/" };
    let title = format!("Turn off all checks of {} in {CONFIG_FILE}", code(&path));
    add_to_list(context, title, "exclude", &format!("{anchor}{}", globset::escape(&path)))
}

fn add_to_list(context: &Context, title: String, key: &str, item: &str) -> Option<Fix> {
    let (path, files) = match &context.settings.file {
        Some(file) if file.unreadable.is_some() => return None,
        Some(file) => (
            file.path.clone(),
            Change::editing(file, vec![edit::add_to_list(&file.text, key, item)?]),
        ),
        None => {
            let root = context.workspace.root_of(&context.document.path)?;
            let path =
                Some(root.join(CONFIG_FILE)).filter(|path| context.workspace.is_free(path))?;
            (path.clone(), Change::creating(path, edit::add_to_list("", key, item)?.text))
        }
    };
    let fix = Fix { files, ..Fix::new(Applicability::Manual, title, Vec::new()) };
    context.file.is_inside_workspace(&path).then_some(fix)
}
