use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::document::Document;
use crate::document::reference::Reference;
use crate::lint::heuristics::file_names::is_template_path;
use crate::lint::rules::prelude::*;
use crate::syntax::slug::slug;
use crate::text::lines::lines_in;
use crate::text::typos;
use crate::text::typos::FuzzyIndex;
use crate::text::typos::letters;
use crate::text::{paths, words};
use crate::workspace::resolve::Target;

pub static RULE: Rule = Rule {
    name: "broken-anchor",
    level: Level::Info,
    aliases: &[],
    summary: "A `#fragment` matches no heading and no HTML id.",
    explanation: "Headings get their anchors as on GitHub, and `## Title {#id}` has that id too.",
    fix: Some("uses the anchor that was meant, if only one fits (unsafe)."),
    example: Example::body(
        "See [heights](references/tables.md#height).",
        "See [heights](references/tables.md#heights).",
        &[super::TABLES],
    ),
    scope: Scope::File(&[Role::SkillFile, Role::Bundled], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let mut anchors_by_file: FxHashMap<&Path, AnchorSuggester> = FxHashMap::default();
    for (reference, resolution) in context.references() {
        let Some(((span, name), target)) = reference
            .fragment
            .zip(reference.decoded_fragment(context.text))
            .zip(resolution.target())
        else {
            continue;
        };
        let Some(document) = document_without_anchor(context, reference, target) else { continue };
        if is_template_path(context.path_in_skill()) {
            continue;
        }
        let file = if reference.path.is_empty() {
            "this file".into()
        } else {
            code(paths::file_name(&target.path))
        };
        let anchors =
            anchors_by_file.entry(&target.path).or_insert_with(|| AnchorSuggester::of(&document));
        let is_in_code = anchors.in_code.contains(&*name);
        let (written, meant) = (
            format!("#{name}"),
            if is_in_code || out.is_full() { None } else { anchors.meant(&name) },
        );
        let advice = words::invisible_difference(&name, meant.unwrap_or(&name))
            + &words::did_you_mean(meant.map(|anchor| format!("#{anchor}")).as_deref());
        let advice =
            if is_in_code { "; that heading is inside a code block".into() } else { advice };
        out.add(
            span,
            format!(
                "No heading in {file} has the anchor {}, so the link leads to no section{advice}",
                code(&written)
            ),
        )
        .fix(|| {
            let title = format!("Change to {}", code(&format!("#{}", meant?)));
            Some(Fix::unsafe_edit(title, Edit::replace(span, meant?)))
        });
    }
}

/// The target's document, if that document lacks the heading that the reference names.
pub fn document_without_anchor(
    context: &Context,
    reference: &Reference,
    target: &Target,
) -> Option<Arc<Document>> {
    let name = reference.decoded_fragment(context.text)?;
    if !reference.names_heading(context.text)
        || target.is_folder
        || !paths::is_markdown(&target.path)
    {
        return None;
    }
    let document = if target.path == context.document.path {
        context.file.document.clone()
    } else if (!target.passes_symlink
        && paths::is_within(&target.path, context.file.fallback_root()))
        || context.file.is_inside_workspace(&target.path)
    {
        context.workspace.document(&target.path)
    } else {
        return None;
    };
    let is_found = document.markdown().anchor(name.trim_start_matches("user-content-")).is_some();
    (!is_found && document.unreadable.is_none()).then_some(document)
}

/// The anchors of one file, indexed to suggest corrections for many broken links.
struct AnchorSuggester {
    names: Vec<String>,
    /// The letters of each name, forwards and backwards, with its index. Both lists are sorted.
    forwards: Vec<(String, usize)>,
    backwards: Vec<(String, usize)>,
    near: FuzzyIndex,
    /// The anchors that headings inside code blocks would have.
    in_code: FxHashSet<String>,
}

impl AnchorSuggester {
    fn of(document: &Document) -> Self {
        let names = document.markdown().anchor_names().filter(|name| !name.contains([' ', ')']));
        let names: Vec<String> = names.map(String::from).collect();
        let mut forwards: Vec<_> = names.iter().map(|name| letters(name)).zip(0..).collect();
        let mut backwards: Vec<_> =
            names.iter().map(|name| reversed(&letters(name))).zip(0..).collect();
        forwards.sort();
        backwards.sort();
        let lines = lines_in(&document.text, Span::new(document.body_start(), document.text.len()));
        let in_code = lines.filter(|line| {
            line.text.starts_with("##") && document.markdown().region_at(line.start).is_some()
        });
        Self {
            in_code: in_code.map(|line| slug(line.text.trim_start_matches('#').trim())).collect(),
            near: FuzzyIndex::new(names.iter().map(|name| name.to_lowercase())),
            names,
            forwards,
            backwards,
        }
    }

    /// Most broken anchors differ in punctuation, or are the start of a heading that
    /// grew. If two headings fit, neither is offered.
    fn meant(&self, written: &str) -> Option<&str> {
        const MAX_COMPARED: usize = 16;
        let wanted = Some(letters(written)).filter(|letters| !letters.is_empty())?;
        let mut longer = Vec::new();
        for (sorted, start) in
            [(&self.backwards, reversed(&wanted)), (&self.forwards, wanted.clone())]
        {
            let from_start = &sorted[sorted.partition_point(|(own, _)| *own < start)..];
            let found = from_start.iter().take_while(|(own, _)| own.starts_with(&start));
            longer.extend(found.take(MAX_COMPARED).map(|(_, index)| self.names[*index].as_str()));
        }
        longer.sort_unstable();
        longer.dedup();
        let written = written.to_lowercase();
        let near =
            self.near.within(&written, 2).into_iter().map(|(_, index)| self.names[index].as_str());
        // A heading that only ends in the words is about something else, unless a number leads it.
        let is_extension = |name: &&str| {
            let words = written.trim_matches('-');
            name.starts_with(&format!("{words}-"))
                || name
                    .strip_suffix(words)
                    .is_some_and(|lead| lead.ends_with('-') && !lead.contains(char::is_alphabetic))
        };
        words::only(longer.iter().copied().filter(|name| letters(name) == wanted))
            .or_else(|| words::only(near.filter(|name| typos::is_typo_of(&written, name))))
            .or_else(|| words::only(longer).filter(is_extension))
    }
}

fn reversed(text: &str) -> String {
    text.chars().rev().collect()
}
