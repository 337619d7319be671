//! Moves sections of SKILL.md or of a reference to another file, and leaves a pointer to it.

mod checks;
mod pointer;
mod sections;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use checks::check_substitutions;
pub(super) use checks::destination;
pub use sections::{Section, largest, outermost, sections};

use super::leftovers::{self, Renamed};
use super::names::whole_words;
use super::rebase::Rebase;
use super::{Change, Result, anchors, baseline, usages, warnings};
use crate::document::directives::{Directive, MARKER, directives};
use crate::document::reference::Reference;
use crate::document::{Document, Role};
use crate::syntax::markdown::Heading;
use crate::syntax::slug::unique_slugs;
use crate::syntax::substitutions::dollars;
use crate::text::lines::{line_at, line_ending};
use crate::text::typos::letters;
use crate::text::words::one_line;
use crate::text::words::{capitalized, code};
use crate::text::{Edit, Location, Span, apply_edits, paths};
use crate::workspace::FileContext;

/// Extracts `sections` to `to`, which may exist. `when` ends the pointer's sentence.
pub fn extract(
    file: &FileContext,
    sections: Vec<Section>,
    to: Option<&Path>,
    when: Option<&str>,
) -> Result<Change> {
    let sections = outermost(sections);
    let destination = destination(file, &sections, to)?;
    sections.iter().try_for_each(|section| check_substitutions(file, *section))?;
    let source = &file.document;
    let referrers = usages::referrers(file.workspace, &[&source.path], &[]);
    // Several paths may lead to a file, and all its edits must use the same path.
    let existing = usages::among(&referrers, &destination).map(|own| own.document.clone());
    let existing = existing.or_else(|| {
        file.workspace.exists(&destination).then(|| file.workspace.document(&destination))
    });
    let extraction = Extraction::new(file, sections, destination, existing);

    let mut change = Change::default();
    for from in referrers.iter().filter(|from| from.document.path != source.path).chain([file]) {
        let stays = |reference: &&Reference| {
            from.document.path != source.path || !extraction.is_moved(reference.span)
        };
        let remaining = from.document.references().iter().filter(stays);
        change.edit(
            &from.document,
            remaining.flat_map(|reference| {
                extraction.follow_anchor(from, reference, &from.document.path)
            }),
        );
    }
    extraction.add_to_destination(&mut change)?;
    let headings = source.markdown().headings.iter().zip(source.markdown().slugs());
    let extracted = headings.filter(|(heading, _)| extraction.is_moved(heading.span));
    let renamed: Vec<Renamed> =
        extracted.map(|(_, slug)| Renamed::Anchor(&source.path, slug, None)).collect();
    extraction.leave_pointer(when, &mut change);
    for from in referrers
        .iter()
        .filter(|from| from.skill == file.skill && from.document.path != source.path)
        .chain([file])
    {
        for span in extraction.quoted_titles(&from.document) {
            change.leave(&from.document, span, None);
        }
    }
    leftovers::add(file.workspace, &renamed, &mut change);
    change.warnings.extend(extraction.warnings());
    Ok(change)
}

struct Extraction<'a, 's> {
    file: &'a FileContext<'s>,
    document: &'a Document,
    sections: Vec<Section<'a>>,
    /// The text that leaves. A single section keeps its heading in both files.
    moved: Vec<Span>,
    destination: PathBuf,
    existing: Option<Arc<Document>>,
    /// For several sections, the heading over their pointer, and the title of a new file.
    title: Option<String>,
    /// The anchor that each heading of the document will have, in whichever file.
    slugs: Vec<String>,
}

impl<'a, 's> Extraction<'a, 's> {
    fn new(
        file: &'a FileContext<'s>,
        sections: Vec<Section<'a>>,
        destination: PathBuf,
        existing: Option<Arc<Document>>,
    ) -> Self {
        let (moved, title) = match &sections[..] {
            [only] => (vec![Span::new(only.heading.span.end, only.span.end)], None),
            _ => {
                let stem = paths::split_extension(paths::file_name(&destination)).0;
                let words: Vec<&str> = stem.split(|c: char| !c.is_alphanumeric()).collect();
                let first = &sections[0].heading;
                let is_named_after_first = letters(&first.title).starts_with(&letters(stem));
                let title = match is_named_after_first {
                    true => one_line(&first.title),
                    false => capitalized(words.join(" ").trim()),
                };
                (sections.iter().map(|section| section.span).collect(), Some(title))
            }
        };
        let mut extraction = Self {
            file,
            document: &file.document,
            sections,
            moved,
            destination,
            existing,
            title,
            slugs: Vec::new(),
        };
        extraction.slugs = extraction.new_slugs();
        extraction
    }

    fn is_moved(&self, span: Span) -> bool {
        self.moved.iter().any(|moved| moved.covers(span))
    }

    /// Whether the destination will have the text.
    fn is_copied(&self, span: Span) -> bool {
        self.sections.iter().any(|section| section.span.contains(span.start))
    }

    /// A new file needs no title that its first section repeats.
    fn new_file_title(&self) -> Option<&str> {
        let first = self.sections[0].heading.title.trim();
        self.title
            .as_deref()
            .filter(|title| self.existing.is_none() && !title.eq_ignore_ascii_case(first))
    }

    /// Repeated titles are numbered, so an anchor depends on the headings before it.
    fn new_slugs(&self) -> Vec<String> {
        let headings = &self.document.markdown().headings;
        let present = self.existing.iter().flat_map(|document| &document.markdown().headings);
        let before: Vec<&str> =
            present.map(|heading| &*heading.title).chain(self.new_file_title()).collect();
        let copied = headings
            .iter()
            .filter(|heading| self.is_copied(heading.span))
            .map(|heading| &*heading.title);
        let mut in_destination =
            unique_slugs(before.iter().copied().chain(copied)).into_iter().skip(before.len());

        let is_first = |heading: &Heading| heading.span == self.sections[0].heading.span;
        let staying =
            headings.iter().filter(|heading| is_first(heading) || !self.is_moved(heading.span));
        let titles = staying.map(|heading| {
            self.title.as_deref().filter(|_| is_first(heading)).unwrap_or(&heading.title)
        });
        let mut in_source = unique_slugs(titles).into_iter();
        let slug = |heading: &Heading| {
            let copy = self.is_copied(heading.span).then(|| in_destination.next()).flatten();
            let own = (is_first(heading) || !self.is_moved(heading.span))
                .then(|| in_source.next())
                .flatten();
            if self.is_moved(heading.span) { copy } else { own }
        };
        headings.iter().filter_map(slug).collect()
    }

    /// The edits for a reference to an anchor of the document. The reference will be in `source_file`.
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
        let file = if self.is_moved(anchor) { &self.destination } else { &self.document.path };
        if *file == self.document.path && source_file == from.document.path {
            return anchors::with_fragment(from.text(), reference, slug).into_iter().collect();
        }
        anchors::repoint(from, reference, source_file, file, slug)
    }

    /// The text of `span`, with `edits` made and its references rewritten to work from `source_file`.
    fn rebased_text(&self, span: Span, source_file: &Path, mut edits: Vec<Edit>) -> String {
        let rebase = Rebase::new(self.file, source_file.to_path_buf(), &[]);
        for reference in self.document.references().iter().filter(|own| span.covers(own.span)) {
            match self.follow_anchor(self.file, reference, source_file) {
                _ if source_file != self.document.path
                    && checks::follows_skill_variable(self.file, reference) =>
                {
                    let up = paths::relative(paths::parent(source_file), self.file.fallback_root());
                    let start =
                        if reference.is_link() && up != "." { up + "/" } else { String::new() };
                    edits.push(Edit::replace(
                        Span::new(reference.span.start, reference.path.start),
                        start,
                    ));
                }
                anchored if anchored.is_empty() => edits.extend(rebase.edit(reference)),
                anchored => edits.extend(anchored),
            }
        }
        for edit in &mut edits {
            edit.span = Span::sized(edit.span.start - span.start, edit.span.len());
        }
        apply_edits(span.of(&self.document.text), &edits)
    }

    /// The link definitions that are used inside the part but defined outside it, rewritten for
    /// `source_file`.
    fn definitions_for(
        &self,
        is_in_part: impl Fn(Span) -> bool,
        source_file: &Path,
    ) -> Vec<String> {
        let uses = self.document.markdown().definition_uses.iter();
        let needed: BTreeSet<Span> = uses
            .filter(|(used, defined)| is_in_part(*used) && !is_in_part(*defined))
            .map(|(_, defined)| *defined)
            .collect();
        let rebased = |span: Span| {
            self.rebased_text(span.trim_end(&self.document.text), source_file, Vec::new())
        };
        needed.into_iter().map(rebased).collect()
    }

    /// Copies of the `ignore-file` comments in a part of the document, since they cover both files.
    fn suppressions(&self, is_in_part: impl Fn(Span) -> bool) -> Vec<String> {
        let text = &self.document.text;
        let comment = |Directive { verb, rules }| {
            let words = &text[verb.start..rules.last().unwrap_or(&verb).end];
            (verb.of(text) == "ignore-file" && is_in_part(verb))
                .then(|| format!("<!-- {MARKER} {words} -->"))
        };
        directives(self.document).into_iter().filter_map(comment).collect()
    }

    /// Beside other sections, each gets a heading of level 2, so that none becomes part of another.
    fn section_text(&self, section: &Section) -> String {
        let (text, has_company) =
            (&self.document.text, self.title.is_some() || self.existing.is_some());
        let has_marks = |heading: &str| heading.starts_with('#') && !heading.contains(['\n', '\r']);
        let headings = self.document.markdown().headings.iter();
        let inside = headings.filter(|heading| {
            has_company && heading.is_top_level && section.span.covers(heading.span)
        });
        let edits = inside.filter(|heading| has_marks(heading.span.of(text))).map(|heading| {
            let level = (heading.level + 2 - section.heading.level).min(6);
            Edit::replace(Span::sized(heading.span.start, heading.level), "#".repeat(level))
        });
        self.rebased_text(section.span, &self.destination, edits.collect())
    }

    fn add_to_destination(&self, change: &mut Change) -> Result<()> {
        let own_ending = line_ending(&self.document.text);
        let mut blocks = Vec::from_iter(self.new_file_title().map(|title| format!("# {title}")));
        blocks.extend(self.sections.iter().map(|section| self.section_text(section)));
        let mut extras = self.suppressions(|span| !self.is_copied(span));
        extras.extend(self.definitions_for(|span| self.is_copied(span), &self.destination));
        extras.retain(|extra| {
            self.existing
                .as_ref()
                .is_none_or(|document| !document.text.lines().any(|line| line == extra))
        });
        let text = [blocks, extras].concat().join(&own_ending.repeat(2)) + own_ending;
        let Some(existing) = &self.existing else {
            change.created.push((self.destination.clone(), text));
            return Ok(());
        };
        let ending =
            if existing.text.is_empty() { own_ending } else { line_ending(&existing.text) };
        let end = existing.text.trim_end_matches(['\r', '\n']).len();
        let gap = if end == 0 { String::new() } else { ending.repeat(2) };
        let edit = Edit::replace(
            Span::new(end, existing.text.len()),
            gap + &text.replace(own_ending, ending),
        );
        checks::check_appended(existing, &edit)?;
        change.edit(existing, [edit]);
        Ok(())
    }

    fn leave_pointer(&self, when: Option<&str>, change: &mut Change) {
        let (text, ending) = (&self.document.text, line_ending(&self.document.text));
        let (blank_line, first) = (ending.repeat(2), self.moved[0]);
        let marks = "#".repeat(self.sections[0].heading.level);
        let mut replacement =
            self.title.as_ref().map(|title| format!("{marks} {title}")).unwrap_or_default()
                + &blank_line;
        let (sentence, condition) =
            pointer::write(self.file, &self.sections, &self.destination, when);
        let condition = condition.shifted(replacement.len());
        let mut blocks = vec![sentence];
        blocks.extend(self.suppressions(|span| self.is_moved(span)));
        blocks.extend(self.definitions_for(
            |span| !self.is_moved(Span::sized(span.start, 1)),
            &self.document.path,
        ));
        replacement += &blocks.join(&blank_line);
        // Without a blank line, a setext heading right below would absorb the new line into its title.
        let next = line_at(text, line_at(text, first.end).next);
        if next.start > first.end && !next.is_blank() {
            replacement += ending;
        }

        let earlier = change
            .edits
            .get(&self.document.path)
            .into_iter()
            .flatten()
            .filter(|edit| edit.span.end <= first.start);
        let start =
            earlier.fold(first.start, |start, edit| start + edit.text.len() - edit.span.len());
        change.selection = when
            .is_none()
            .then(|| Location { path: self.document.path.clone(), span: condition.shifted(start) });
        // Each later section goes with the blank lines before it.
        let removals = self.moved[1..]
            .iter()
            .map(|span| Edit::delete(Span::new(text[..span.start].trim_end().len(), span.end)));
        change.edit(&self.file.document, removals.chain([Edit::replace(first, replacement)]));
    }

    /// Where prose names a heading that leaves, as in: see "Spring tides" below.
    fn quoted_titles(&self, document: &Document) -> Vec<Span> {
        let leaving =
            self.document.markdown().headings.iter().filter(|heading| self.is_moved(heading.span));
        let titles = leaving
            .map(|heading| heading.title.trim())
            .filter(|title| Some(*title) != self.title.as_deref());
        let is_quoted = |span: &Span| {
            let before = &document.text[..span.start];
            let ends_title = document.text[span.end..].starts_with(['`', '"', '”']);
            ends_title && before.trim_end_matches(['#', ' ']).ends_with(['`', '"', '“'])
        };
        titles.flat_map(|title| whole_words(&document.text, title)).filter(is_quoted).collect()
    }

    fn warnings(&self) -> impl Iterator<Item = String> {
        let (workspace, text) = (self.file.workspace, &self.document.text);
        let baseline = baseline::recording(workspace, &self.document.path).map(|path| {
            format!("The baseline {} has findings of this file. Those that moved count as new until you run `check --write-baseline`.", code(&workspace.display(&path)))
        });
        let copies =
            self.file.skill.as_ref().and_then(|skill| warnings::identical_copies(workspace, skill));
        let mut dollars = self.moved.iter().flat_map(|span| dollars(&text[..span.end], span.start));
        let positional = dollars.find(|dollar| self.file.role == Role::SkillFile && dollar.position().is_some_and(|position| position < 10)).map(|dollar| {
            format!("The section has {}. If that stands for an argument, move it back, since Claude Code replaces it only in SKILL.md.", code(dollar.span.of(text)))
        });
        [warnings::newly_ignored(workspace, None, &self.destination), copies, baseline, positional]
            .into_iter()
            .flatten()
    }
}
