//! Document symbols, workspace symbols and folding.

use std::sync::Arc;

use crate::document::Document;
use crate::syntax::markdown::RegionKind;
use crate::syntax::yaml::{Node, Value};
use crate::text::Span;
use crate::text::words::{one_line, printable, shorten};
use crate::workspace::Workspace;
use crate::workspace::name_index::SkillSummary;

const MAX_WORKSPACE_SYMBOLS: usize = 1000;

pub struct Symbol {
    pub name: String,
    pub is_heading: bool,
    pub span: Span,
    pub name_span: Span,
    pub children: Vec<Symbol>,
}

pub fn symbols(document: &Document) -> Vec<Symbol> {
    let mut symbols = document.yaml().root.as_ref().map(fields).unwrap_or_default();
    let markdown = document.markdown();
    let mut headings = Vec::new();
    for (heading, section) in markdown.headings.iter().zip(markdown.sections(document.text.len())) {
        let span = section.trim_end(&document.text);
        nest(
            &mut headings,
            Symbol {
                name: label(&heading.title),
                is_heading: true,
                span,
                name_span: heading.span,
                children: Vec::new(),
            },
        );
    }
    symbols.append(&mut headings);
    symbols
}

fn nest(siblings: &mut Vec<Symbol>, symbol: Symbol) {
    match siblings.last_mut().filter(|last| last.span.covers(symbol.span)) {
        Some(parent) => nest(&mut parent.children, symbol),
        None => siblings.push(symbol),
    }
}

fn fields(node: &Node) -> Vec<Symbol> {
    let symbol = |name, span, name_span, value| Symbol {
        name: label(name),
        is_heading: false,
        span,
        name_span,
        children: fields(value),
    };
    match &node.value {
        Value::Map { entries, .. } => entries
            .iter()
            .map(|entry| symbol(&entry.key, entry.span(), entry.key_span, &entry.value))
            .collect(),
        Value::List { items, .. } => {
            let with_id = items
                .iter()
                .filter(|item| !item.is_alias())
                .filter_map(|item| Some((item, item.get("id")?)));
            with_id
                .filter(|(item, id)| item.span.covers(id.span))
                .filter_map(|(item, id)| Some(symbol(id.text()?, item.span, id.span, item)))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// Editors refuse a symbol without a name.
fn label(text: &str) -> String {
    Some(printable(&one_line(&shorten(text, 200))).into_owned())
        .filter(|label| !label.is_empty())
        .unwrap_or_else(|| "…".into())
}

/// The frontmatter, each section and each code block.
pub fn folds(document: &Document) -> Vec<Span> {
    let markdown = document.markdown();
    let frontmatter =
        document.frontmatter().map(|frame| Span::new(frame.open.start, frame.body_start));
    let blocks = markdown
        .regions
        .iter()
        .filter(|region| matches!(region.kind, RegionKind::ShellBlock | RegionKind::OtherBlock));
    let all = frontmatter
        .into_iter()
        .chain(markdown.sections(document.text.len()))
        .chain(blocks.map(|region| region.span));
    all.map(|span| span.trim_end(&document.text)).collect()
}

/// The skills whose id has the letters of `query` in order, the closest first.
pub fn skills_matching(workspace: &Workspace, query: &str) -> Vec<Arc<SkillSummary>> {
    let query = query.to_lowercase();
    let is_match = |skill: &&Arc<SkillSummary>| {
        let mut letters = skill.id().chars().flat_map(char::to_lowercase);
        !skill.is_excluded && query.chars().all(|wanted| letters.any(|letter| letter == wanted))
    };
    let is_checked_or_open = |skill: &&Arc<SkillSummary>| {
        workspace.index.is_checked(skill.root()) || workspace.buffers.contains_key(&skill.file)
    };
    let mut found: Vec<_> = workspace
        .skills()
        .skills()
        .iter()
        .filter(is_match)
        .filter(is_checked_or_open)
        .cloned()
        .collect();
    found.sort_by_cached_key(|skill| {
        (
            skill.id() != query,
            !skill.id().contains(&query),
            skill.id().to_string(),
            skill.file.clone(),
        )
    });
    found.truncate(MAX_WORKSPACE_SYMBOLS);
    found
}
