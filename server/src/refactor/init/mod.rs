//! A first `skill-lsp.toml` and a schema, from what the repository's skills do today.

mod shared_fields;

use std::path::Path;

use serde_json::{Value, json};

use super::{Change, Result};
use crate::config::CONFIG_FILE;
use crate::syntax::data;
use crate::text::paths;
use crate::text::words::code;
use crate::workspace::Workspace;
use crate::workspace::files::Extent;
use crate::workspace::settings::Settings;
use rustc_hash::FxHashSet;

pub const SCHEMA_FILE: &str = "skill.schema.json";

const CONFIG_TEMPLATE: &str = r#"# Settings for skill-lsp. `skill-lsp rule` lists the checks.

# The clients that every skill must work in. Without this, each skill's folder decides.
{targets}

# The fields of the frontmatter, as a JSON Schema.
schema = "{schema}"

# Rules of your own. Remove the `#` from those that you want.
# max-lines = 500
# required-sections = ["Steps", "Examples"]
# required-files = ["evals/*"]
# forbidden-files = ["README.md"]
# listed-in = ["README.md"]

# [[patterns]]
# forbid = '(?i)lorem ipsum'
# files = ["**/*.md"]
# message = "Replace the sample text"
"#;

/// Why the files cannot be created in `root`, if so.
pub fn check_free(workspace: &Workspace, root: &Path) -> Result<()> {
    let taken = [CONFIG_FILE, SCHEMA_FILE]
        .map(|name| root.join(name))
        .into_iter()
        .find(|path| !workspace.is_free(path));
    match taken.or_else(|| workspace.nearest(CONFIG_FILE, root)) {
        Some(path) => Err(format!(
            "{} already exists, and nothing is overwritten. Edit it, or delete it first.",
            code(&workspace.display(&path))
        )),
        None => Ok(()),
    }
}

/// Creates both files in `root`, which the index must cover.
pub fn create(workspace: &Workspace, root: &Path) -> Result<Change> {
    check_free(workspace, root)?;
    let (mut frontmatters, mut target_lists) = (Vec::new(), Vec::new());
    for skill in
        workspace.index.checked_skills().iter().filter(|skill| paths::is_within(&skill.root, root))
    {
        let settings = Settings::load(workspace, &skill.file, Some(skill));
        // Such a skill has a config of its own, or is not the repository's to read.
        if settings.file.is_some() || !workspace.is_inside_workspace(&skill.file, root) {
            continue;
        }
        let document = workspace.files.read(&skill.file, Extent::Frontmatter);
        let fields = document.yaml().root.as_ref().filter(|_| document.yaml().errors.is_empty());
        frontmatters.extend(fields.and_then(data::typed).filter(Value::is_object));
        target_lists.push(Vec::from_iter(settings.targets().iter().map(|target| target.id)));
    }
    target_lists.dedup();
    // The copies of one skill do not make a field a shared one.
    let mut seen = FxHashSet::default();
    frontmatters.retain(|fields| seen.insert(fields.to_string()));

    let targets = match &target_lists[..] {
        [same] if !same.is_empty() => format!("targets = [\"{}\"]", same.join("\", \"")),
        _ => r#"# targets = ["claude-code", "codex"]"#.into(),
    };
    let config = CONFIG_TEMPLATE.replace("{targets}", &targets).replace("{schema}", SCHEMA_FILE);
    let mut schema = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "The frontmatter of our skills",
    });
    shared_fields::declare(&Vec::from_iter(&frontmatters), frontmatters.len(), true, &mut schema);

    let mut change = Change::creating(root.join(CONFIG_FILE), config);
    change.created.push((root.join(SCHEMA_FILE), format!("{schema:#}\n")));
    Ok(change)
}
