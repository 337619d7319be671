use std::path::Path;

use crate::document::reference::Reference;
use crate::lint::heuristics::missing_paths::missing_part_in_skill;
use crate::lint::heuristics::path_suggestion::base_of;
use crate::lint::rules::prelude::*;
use crate::refactor::Change;
use crate::syntax::markdown;
use crate::text::lines::line_ending;
use crate::text::{paths, words};

/// Why the path may be wrong and what was meant, to follow a sentence. May be empty.
pub fn advice(context: &Context, reference: &Reference, meant: Option<&str>) -> String {
    let written = reference.decoded(context.text);
    let cause = match meant {
        _ if written.contains('\\') => "; only Windows takes a backslash for `/`".into(),
        Some(meant) => words::invisible_difference(&written, meant),
        None => String::new(),
    };
    cause + &words::did_you_mean(meant)
}

pub fn use_path(context: &Context, reference: &Reference, path: &str) -> Fix {
    let edit = Edit::replace(reference.path, reference.encode(context.text, path));
    Fix::unsafe_edit(format!("Change to {}", code(path)), edit)
}

pub fn create_file(context: &Context, reference: &Reference) -> Option<Fix> {
    let written = reference.decoded(context.text);
    let in_skill = missing_part_in_skill(context, &written).filter(|_| !reference.is_link());
    let path = paths::join(base_of(context, reference)?, in_skill.unwrap_or(&written));
    let skill = context.skill.filter(|skill| skill.contains(&path) && !written.ends_with('/'))?;
    let is_blocked = context.workspace.exists(&path)
        || path.ancestors().skip(1).any(|folder| context.workspace.is_file(folder));
    if is_blocked || written.contains(['\\', ':']) || !context.file.is_inside_workspace(&path) {
        return None;
    }
    let title = format!("Create {}", code(&paths::relative(&skill.root, &path)));
    let text = if paths::is_markdown(&path) {
        first_text(context, reference, &path)
    } else {
        String::new()
    };
    let edits = Vec::from_iter(in_skill.map(|path| Edit::replace(reference.path, path)));
    Some(Fix {
        files: Change::creating(path, text),
        ..Fix::new(Applicability::Manual, title, edits)
    })
}

/// A title from the file's name, and the heading that the reference names.
fn first_text(context: &Context, reference: &Reference, path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let title = words::one_line(&stem.replace(|c: char| !c.is_alphanumeric() && c != '.', " "));
    let mut text = format!("# {}\n", words::capitalized(&title));
    let anchor = reference.decoded_fragment(context.text).unwrap_or_default();
    let has_anchor = |text: &str| markdown::parse(text, 0).anchor(&anchor).is_some();
    if reference.names_heading(context.text) && !has_anchor(&text) {
        let name = words::printable(&anchor).replace(['<', '>', '"'], "");
        // No heading has an anchor such as `v1.2`, which takes an HTML id.
        let sections = [
            format!("\n## {}\n", words::capitalized(&name.replace('-', " "))),
            format!("\n## {name}\n"),
            format!("\n<a id=\"{name}\"></a>\n\n## {name}\n"),
        ];
        if let Some(section) =
            sections.iter().find(|section| has_anchor(&format!("{text}{section}")))
        {
            text += section;
        }
    }
    text.replace('\n', line_ending(context.text))
}
