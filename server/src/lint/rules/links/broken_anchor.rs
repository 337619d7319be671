use super::broken_reference::is_pattern_for_output;
use crate::document::Document;
use crate::lint::rules::prelude::*;
use crate::syntax::paths::has_placeholder;
use crate::text::{paths, words};

pub static RULE: Rule = Rule {
    name: "broken-anchor",
    level: Level::Info,
    aliases: &[],
    summary: "A `#fragment` matches no heading and no HTML id.",
    explanation: "Headings get their anchors as on GitHub.",
    fix: Some("uses the nearest anchor (unsafe)."),
    example: Example::body(
        "See [heights](references/tables.md#height).",
        "See [heights](references/tables.md#heights).",
        &[super::TABLES],
    ),
    scope: Scope::File(&[Role::SkillFile, Role::Bundled], check),
};

fn check(context: &Context, out: &mut Findings) {
    for (reference, resolution) in context.references() {
        let Some(((span, name), target)) = reference
            .fragment
            .zip(reference.decoded_fragment(context.text))
            .zip(resolution.target())
        else {
            continue;
        };
        let is_line_number = name
            .strip_prefix('L')
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        if matches!(&*name, "" | "top")
            || is_line_number
            || has_placeholder(&name)
            || target.is_folder
            || !paths::is_markdown(&target.path)
        {
            continue;
        }
        let other;
        let document = if target.path == context.document.path {
            context.document
        } else if (!target.passes_symlink && paths::is_within(&target.path, context.subject.home()))
            || context.subject.confines(&target.path)
        {
            other = context.workspace.document(&target.path);
            &other
        } else {
            continue;
        };
        let is_found =
            document.markdown().anchor(name.trim_start_matches("user-content-")).is_some();
        if is_found
            || document.unreadable.is_some()
            || is_pattern_for_output(context.path_in_skill())
        {
            continue;
        }
        let place = if reference.path.is_empty() {
            "this file".into()
        } else {
            code(paths::file_name(&target.path))
        };
        out.add(
            span,
            format!("No heading in {place} has the anchor {}", code(&format!("#{name}"))),
        )
        .fix(|| {
            let anchor = nearest_anchor(document, &name)?;
            Some(Fix::guess(
                format!("Change to {}", code(&format!("#{anchor}"))),
                Edit::replace(span, anchor),
            ))
        });
    }
}

/// Most broken anchors differ in punctuation, or are the start of a heading that grew.
fn nearest_anchor<'a>(document: &'a Document, name: &str) -> Option<&'a str> {
    const ANCHORS_COMPARED: usize = 2000;
    let letters = |text: &str| {
        text.chars()
            .filter(|c| c.is_alphanumeric())
            .flat_map(char::to_lowercase)
            .collect::<String>()
    };
    let wanted = Some(letters(name)).filter(|letters| !letters.is_empty())?;
    let anchors = || {
        document
            .markdown()
            .anchor_names()
            .take(ANCHORS_COMPARED)
            .filter(|anchor| !anchor.contains([' ', ')']))
    };
    let extra = |anchor: &'a str| {
        let own = letters(anchor);
        (own.starts_with(&wanted) || own.ends_with(&wanted)).then_some((own.len(), anchor))
    };
    anchors()
        .filter_map(extra)
        .min()
        .map(|(_, anchor)| anchor)
        .or_else(|| words::nearest(name, anchors()))
}
