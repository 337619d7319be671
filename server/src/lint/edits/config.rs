//! Fixes that record a decision of the author in `skill-lsp.toml`.

use crate::config::{CONFIG_FILE, edit};
use crate::lint::context::Context;
use crate::lint::{Applicability, Fix};
use crate::refactor::Change;
use crate::text::paths;
use crate::text::words::code;

pub fn allow_field(context: &Context, key: &str) -> Option<Fix> {
    let title = format!("Allow {} in {CONFIG_FILE}", code(key));
    add_to_list(context, title, "allowed-fields", key)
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
