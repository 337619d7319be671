//! Moves a section of SKILL.md, with its subsections, to a new file under `references/`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::leftovers::{self, Renamed};
use super::preconditions::check_writable;
use super::rebase::Rebase;
use super::{Change, Result, anchors, new_file, usages};
use super::{baseline, warnings};
use crate::document::arguments;
use crate::document::directives::{Directive, MARKER, directives};
use crate::document::reference::{Reference, encode_link};
use crate::document::{Document, Role};
use crate::spec::claude_code::{ARGUMENTS, VARIABLES};
use crate::spec::fields::to_legal_name;
use crate::syntax::markdown::Heading;
use crate::syntax::slug::unique_slugs;
use crate::syntax::substitutions::Dollar;
use crate::syntax::substitutions::{dollars, injections};
use crate::text::lines::{line_at, line_ending};
use crate::text::words::code;
use crate::text::words::join;
use crate::text::{Edit, Span, apply_edits, paths};
use crate::workspace::FileContext;

#[derive(Clone, Copy)]
pub struct Section<'a> {
    pub heading: &'a Heading,
    /// From the heading to the last text before the next heading of the same or a higher level.
    pub span: Span,
}

/// The sections that have text to move.
pub fn sections<'a>(file: &'a FileContext) -> Vec<Section<'a>> {
    let (text, markdown) = (file.text(), file.document.markdown());
    let all = markdown
        .headings
        .iter()
        .zip(markdown.sections(text.len()))
        .map(|(heading, span)| Section { heading, span: span.trim_end(text) });
    all.filter(|section| {
        file.role == Role::SkillFile && section.span.end > section.heading.span.end
    })
    .collect()
}

/// The largest sections, leaving out a title that heads the whole file.
pub fn largest<'a>(file: &'a FileContext, max: usize) -> Vec<Section<'a>> {
    let mut sections = sections(file);
    if sections.len() > 1 && sections.iter().all(|section| sections[0].span.covers(section.span)) {
        sections.remove(0);
    }
    sections.sort_by_key(|section| std::cmp::Reverse(section.span.len()));
    sections.truncate(max);
    sections
}

/// The first text in the section that Claude Code replaces or runs only in SKILL.md.
fn first_substitution<'a>(file: &'a FileContext, section: Section) -> Option<&'a str> {
    let (text, named) = (&file.text()[..section.span.end], arguments::names(&file.document));
    let takes_arguments =
        !named.is_empty() || file.document.yaml().entry("argument-hint").is_some();
    let is_replaced = |dollar: &Dollar| {
        dollar.name == ARGUMENTS
            || named.contains(&dollar.name)
            || (takes_arguments && dollar.position().is_some_and(|position| position < 10))
            || VARIABLES.iter().any(|(known, _)| *known == dollar.name)
    };
    let variable =
        dollars(text, section.span.start).find(is_replaced).map(|dollar| dollar.span.of(text));
    variable.or_else(|| injections(text, section.span.start).next().map(|_| "!`command`"))
}

/// The new file's path, or why the section must stay.
pub(super) fn destination(file: &FileContext, section: Section) -> Result<PathBuf> {
    check_writable(file.workspace, &file.document.path)?;
    if let Some(text) = first_substitution(file, section) {
        return Err(format!(
            "This section has {}, which Claude Code replaces only in SKILL.md. Move that text out of the section first or, if it is meant literally, put a backslash before it.",
            code(text)
        ));
    }
    let stem = Some(to_legal_name(&section.heading.title.replace(['\'', '’'], "")))
        .filter(|stem| !stem.is_empty());
    new_file::free_path(file, "references", stem.as_deref().unwrap_or("section"), ".md")
}

/// Extracts the section whose heading starts at `offset`.
pub fn extract(file: &FileContext, offset: usize) -> Result<Change> {
    let section = sections(file)
        .into_iter()
        .find(|section| section.span.start == offset)
        .ok_or("There is no section here.")?;
    let extraction = Extraction::new(file, section, destination(file, section)?);
    let source_file = &file.document.path;
    let mut change = Change::default();
    for from in usages::referrers(file.workspace, &[source_file], &[])
        .iter()
        .filter(|from| from.document.path != *source_file)
        .chain([file])
    {
        let remaining = from.document.references().iter().filter(|reference| {
            from.document.path != *source_file || !extraction.moved.covers(reference.span)
        });
        change.edit(
            &from.document,
            remaining.flat_map(|reference| {
                extraction.follow_anchor(from, reference, &from.document.path)
            }),
        );
    }
    change.edit(&file.document, [Edit::replace(extraction.moved, extraction.replacement_text())]);
    change.created.push((extraction.destination.clone(), extraction.new_text()));
    let markdown = file.document.markdown();
    let headings = markdown.headings.iter().zip(markdown.slugs());
    let extracted = headings.filter(|(heading, _)| extraction.moved.covers(heading.span));
    let renamed: Vec<Renamed> =
        extracted.map(|(_, slug)| Renamed::Anchor(source_file, slug, None)).collect();
    leftovers::add(file.workspace, &renamed, &mut change);
    change.warnings.extend(extraction.warnings());
    Ok(change)
}

struct Extraction<'a, 's> {
    file: &'a FileContext<'s>,
    document: &'a Document,
    section: Section<'a>,
    /// The section without its heading. The heading appears in both files.
    moved: Span,
    destination: PathBuf,
    /// The anchor that each heading will have.
    slugs: Vec<String>,
}

impl<'a, 's> Extraction<'a, 's> {
    fn new(file: &'a FileContext<'s>, section: Section<'a>, destination: PathBuf) -> Self {
        let moved = Span::new(section.heading.span.end, section.span.end);
        let headings = &file.document.markdown().headings;
        let slugs_of = |keep: &dyn Fn(Span) -> bool| {
            unique_slugs(
                headings
                    .iter()
                    .filter(|heading| keep(heading.span))
                    .map(|heading| heading.title.as_ref()),
            )
        };
        let mut extracted = slugs_of(&|span| section.span.covers(span)).into_iter().skip(1);
        let mut remaining = slugs_of(&|span| !moved.covers(span)).into_iter();
        let slugs = headings
            .iter()
            .filter_map(|heading| {
                if moved.covers(heading.span) { extracted.next() } else { remaining.next() }
            })
            .collect();
        Self { file, document: &file.document, section, moved, destination, slugs }
    }

    /// The edits for a reference to an anchor of SKILL.md. The reference will be in `source_file`.
    fn follow_anchor(
        &self,
        from: &FileContext,
        reference: &Reference,
        source_file: &Path,
    ) -> Vec<Edit> {
        let Some(anchor) = anchors::anchor_in(from, reference, &self.document.path) else {
            return Vec::new();
        };
        let html_id = anchor.of(&self.document.text);
        let slug = self
            .document
            .markdown()
            .heading_starting(anchor.start)
            .map_or(html_id, |index| &self.slugs[index]);
        let file = if self.moved.covers(anchor) { &self.destination } else { &self.document.path };
        if *file == self.document.path && source_file == from.document.path {
            return anchors::with_fragment(from.text(), reference, slug).into_iter().collect();
        }
        anchors::repoint(from, reference, source_file, file, slug)
    }

    /// The text of `span`, with its references rewritten to work from `source_file`.
    fn rebased_text(&self, span: Span, source_file: &Path) -> String {
        let rebase = Rebase::new(self.file, source_file.to_path_buf(), &[]);
        let references =
            self.document.references().iter().filter(|reference| span.covers(reference.span));
        let edits = references.flat_map(|reference| {
            match self.follow_anchor(self.file, reference, source_file) {
                edits if edits.is_empty() => rebase.edit(reference).into_iter().collect(),
                edits => edits,
            }
        });
        let edits: Vec<Edit> = edits
            .map(|edit| {
                Edit::replace(Span::sized(edit.span.start - span.start, edit.span.len()), edit.text)
            })
            .collect();
        apply_edits(span.of(&self.document.text), &edits)
    }

    /// The link definitions that are used inside the part but defined outside it, rewritten for
    /// `source_file`.
    fn definitions_for(&self, is_in_part: impl Fn(Span) -> bool, source_file: &Path) -> String {
        let uses = self.document.markdown().definition_uses.iter();
        let needed: BTreeSet<Span> = uses
            .filter(|(used, defined)| is_in_part(*used) && !is_in_part(*defined))
            .map(|(_, defined)| *defined)
            .collect();
        let ending = line_ending(&self.document.text);
        needed
            .into_iter()
            .map(|span| {
                format!(
                    "{ending}{ending}{}",
                    self.rebased_text(span.trim_end(&self.document.text), source_file)
                )
            })
            .collect()
    }

    /// Copies of the `ignore-file` comments in a part of the document, since they cover both files.
    fn suppressions(&self, is_in_part: impl Fn(Span) -> bool) -> String {
        let (text, ending) = (&self.document.text, line_ending(&self.document.text));
        let mut comments = String::new();
        for Directive { verb, rules } in directives(self.document) {
            if verb.of(text) == "ignore-file" && is_in_part(verb) {
                let words = &text[verb.start..rules.last().unwrap_or(&verb).end];
                comments += &format!("{ending}{ending}<!-- {MARKER} {words} -->");
            }
        }
        comments
    }

    fn warnings(&self) -> impl Iterator<Item = String> {
        let workspace = self.file.workspace;
        let baseline = baseline::recording(workspace, &self.document.path).map(|path| {
        format!("The baseline {} has findings of this SKILL.md. Those that moved count as new until you run `check --write-baseline`.", code(&workspace.display(&path)))
    });
        let copies =
            self.file.skill.as_ref().and_then(|skill| warnings::identical_copies(workspace, skill));
        let text = &self.document.text[..self.moved.end];
        let positional = dollars(text, self.moved.start).find(|dollar| dollar.position().is_some_and(|position| position < 10)).map(|dollar| {
    format!("The section has {}. If that stands for an argument, move it back, since Claude Code replaces it only in SKILL.md.", code(dollar.span.of(text)))
});
        [warnings::newly_ignored(workspace, None, &self.destination), copies, baseline, positional]
            .into_iter()
            .flatten()
    }

    fn new_text(&self) -> String {
        let definitions =
            self.definitions_for(|span| self.section.span.contains(span.start), &self.destination);
        self.rebased_text(self.section.span, &self.destination)
            + &self.suppressions(|span| !self.section.span.covers(span))
            + &definitions
            + line_ending(&self.document.text)
    }

    fn replacement_text(&self) -> String {
        let link = |file: &Path| {
            let path = paths::relative(self.document.folder(), file);
            format!("[{}]({})", path.replace('[', "\\[").replace(']', "\\]"), encode_link(&path))
        };
        let further = join(self.files_referenced_only_here().iter().map(|file| link(file)), "and");
        let further = if further.is_empty() { further } else { format!(" It draws on {further}.") };
        let (text, ending) = (&self.document.text, line_ending(&self.document.text));
        let definitions = self.suppressions(|span| self.moved.covers(span))
            + &self.definitions_for(|span| !self.moved.contains(span.start), &self.document.path);
        // Without a blank line, a setext heading right below would absorb the new line into its
        // title.
        let next = line_at(text, line_at(text, self.moved.end).next);
        let gap = if next.start > self.moved.end && !next.is_blank() { ending } else { "" };
        format!(
            "{ending}{ending}Read {} for this section.{further}{definitions}{gap}",
            link(&self.destination)
        )
    }

    /// The Markdown files and folders that only this section refers to. SKILL.md keeps a link to
    /// each, so that they stay one step away.
    fn files_referenced_only_here(&self) -> Vec<PathBuf> {
        let resolver = self.file.resolver();
        let (mut extracted, mut remaining) =
            (BTreeSet::new(), BTreeSet::from([self.document.path.clone()]));
        for reference in self.document.references() {
            let resolution = resolver.resolve_nearby(reference);
            let Some(target) = resolution
                .target()
                .filter(|target| target.is_folder || paths::is_markdown(&target.path))
            else {
                continue;
            };
            let holds_markdown = || {
                self.file.workspace.files.listing(&target.path).is_some_and(|listing| {
                    listing.entries().iter().any(|entry| entry.name.ends_with(".md"))
                })
            };
            if paths::is_within(&target.path, self.file.fallback_root())
                && target.path != self.file.fallback_root()
                && (!target.is_folder || holds_markdown())
            {
                if self.moved.covers(reference.span) { &mut extracted } else { &mut remaining }
                    .insert(target.path.clone());
            }
        }
        extracted.difference(&remaining).cloned().collect()
    }
}
