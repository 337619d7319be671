//! One file's text, and what is read from it on first use. An edit makes a new document.

pub mod arguments;
pub mod directives;
pub mod evals;
pub mod house_schema;
mod kind;
pub mod manifest;
pub mod reference;
pub mod schema;
pub mod shape_check;

pub use kind::{Format, Role};

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use self::evals::EvalFile;
use self::manifest::Manifest;
use self::reference::Reference;
use crate::config::file::ConfigFile;
use crate::spec::fields::FIELDS;
use crate::spec::limits;
use crate::syntax::frontmatter::{self, Frontmatter};
use crate::syntax::listed_words;
use crate::syntax::mangled;
use crate::syntax::markdown::{self, Markdown};
use crate::syntax::mentions::{self, Mention};
use crate::syntax::reparse::{Body, reparse};
use crate::syntax::yaml::{self, Yaml};
use crate::text::{LineIndex, Span, lines, paths};
use rustc_hash::FxHashSet;

#[derive(Debug)]
pub struct Document {
    pub path: PathBuf,
    pub text: String,
    pub format: Format,
    /// Set if `text` is not the file's whole and exact content. Such a document is never edited.
    pub unreadable: Option<Unreadable>,
    lines: OnceLock<LineIndex>,
    frontmatter: OnceLock<Option<Frontmatter>>,
    /// Shared with the document before an edit that left the YAML alone.
    yaml: OnceLock<Arc<Yaml>>,
    markdown: OnceLock<Markdown>,
    references: OnceLock<Vec<Reference>>,
    mentions: OnceLock<Vec<Mention>>,
    listed_words: OnceLock<FxHashSet<String>>,
    config: OnceLock<Box<ConfigFile>>,
    manifest: OnceLock<Box<Manifest>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unreadable {
    /// The cause, in words.
    Io(String),
    TooLarge,
    /// The name of the file's encoding.
    OtherEncoding(&'static str),
    /// The first byte that is not UTF-8, and the offset of its replacement character in `text`.
    InvalidByte(u8, usize),
    Binary,
}

impl Document {
    pub fn new(path: PathBuf, text: String) -> Self {
        if text.len() as u64 > limits::FILE_BYTES {
            return Self::failed(path, Unreadable::TooLarge);
        }
        Self {
            format: Format::of(&path),
            path,
            text,
            unreadable: None,
            lines: OnceLock::new(),
            frontmatter: OnceLock::new(),
            yaml: OnceLock::new(),
            markdown: OnceLock::new(),
            references: OnceLock::new(),
            mentions: OnceLock::new(),
            listed_words: OnceLock::new(),
            config: OnceLock::new(),
            manifest: OnceLock::new(),
        }
    }

    /// The document after an edit. Reuses the parse of the sections that did not change.
    pub fn edited(&self, text: String) -> Self {
        let mut new = Self::new(self.path.clone(), text);
        let has_same_frontmatter = new.has_same_frontmatter(self);
        if has_same_frontmatter {
            new.yaml = self.yaml.clone();
        }
        let [before, after] = [self, &new]
            .map(|document| Body { text: &document.text, start: document.body_start() });
        let known =
            self.markdown.get().zip(self.references.get()).filter(|_| self.format.is_markdown());
        if let Some((markdown, references)) = known
            && let Some((markdown, splice)) = reparse(markdown, before, after)
        {
            let reparsed = reference::in_body(&new.text, &markdown, splice.part);
            let in_body = splice.join(references, reparsed);
            new.references.get_or_init(|| [new.references_in_frontmatter(), in_body].concat());
            if has_same_frontmatter && let Some(lines) = self.lines.get() {
                new.lines.get_or_init(|| lines.spliced(&new.text, splice.old_part, splice.part));
            }
            if let Some(mentions) = self.mentions.get() {
                let in_body =
                    splice.join(mentions, mentions::scan(&new.text, splice.part, &markdown));
                new.mentions.get_or_init(|| [new.mentions_in_yaml(), in_body].concat());
            }
            new.markdown.get_or_init(|| markdown);
        }
        new
    }

    pub fn failed(path: PathBuf, cause: Unreadable) -> Self {
        Self { unreadable: Some(cause), ..Self::new(path, String::new()) }
    }

    pub fn from_bytes(path: PathBuf, bytes: Vec<u8>) -> Self {
        if let Some(cause) = wide_or_binary(&bytes) {
            return Self::failed(path, cause);
        }
        match String::from_utf8(bytes) {
            Ok(text) => Self::new(path, text),
            Err(error) => {
                let (bytes, at) = (error.as_bytes(), error.utf8_error().valid_up_to());
                let lossy = Self::new(path, String::from_utf8_lossy(bytes).into());
                let cause =
                    lossy.unreadable.clone().unwrap_or(Unreadable::InvalidByte(bytes[at], at));
                Self { unreadable: Some(cause), ..lossy }
            }
        }
    }

    pub fn folder(&self) -> &Path {
        paths::parent(&self.path)
    }

    pub fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(&self.text))
    }

    /// The line that holds `offset`, without its terminator.
    pub fn line_at(&self, offset: usize) -> Span {
        self.lines().line_span(&self.text, self.lines().line_of(offset))
    }

    /// The first line, for a finding about the whole file.
    pub fn first_line(&self) -> Span {
        Span::new(frontmatter::text_start(&self.text), lines::line_at(&self.text, 0).end())
    }

    pub fn has_byte_order_mark(&self) -> bool {
        frontmatter::text_start(&self.text) > 0
    }

    pub fn frontmatter(&self) -> Option<&Frontmatter> {
        let find = || match self.format {
            Format::Skill if mangled::find(&self.text).is_none() => frontmatter::find(&self.text),
            Format::Markdown => {
                frontmatter::at_top(&self.text).filter(|frontmatter| frontmatter.close.is_some())
            }
            _ => None,
        };
        self.frontmatter.get_or_init(find).as_ref()
    }

    /// The frontmatter, or all of a data file.
    pub fn yaml_span(&self) -> Option<Span> {
        match self.format.shape() {
            Some(_) => Some(Span::new(frontmatter::text_start(&self.text), self.text.len())),
            None => self.frontmatter().map(|frontmatter| frontmatter.yaml),
        }
    }

    pub fn has_oversized_frontmatter(&self) -> bool {
        self.frontmatter()
            .is_some_and(|frontmatter| frontmatter.yaml.len() > yaml::MAX_FRONTMATTER_BYTES)
    }

    pub fn yaml(&self) -> &Yaml {
        self.yaml.get_or_init(|| {
            let Some(span) = self.yaml_span().filter(|_| !self.has_oversized_frontmatter()) else {
                return Arc::default();
            };
            if self.format != Format::Skill {
                return Arc::new(yaml::parse(&self.text, span, &[]));
            }
            let known_keys = FIELDS.each_ref().map(|field| field.name.as_str());
            Arc::new(yaml::parse_strictly(&self.text, span, &known_keys))
        })
    }

    /// Whether both have frontmatter, and are the same up to its end.
    pub fn has_same_frontmatter(&self, other: &Self) -> bool {
        self.frontmatter().zip(other.frontmatter()).is_some_and(|(one, another)| {
            one.yaml == another.yaml
                && self.text[..one.body_start] == other.text[..another.body_start]
        })
    }

    /// Whether the frontmatter is there and is a map, so that a field can be called missing.
    pub fn has_fields(&self) -> bool {
        let yaml = self.yaml();
        self.frontmatter().is_some()
            && !self.has_oversized_frontmatter()
            && yaml.too_deep.is_none()
            && yaml.root.as_ref().is_none_or(|root| root.is_map())
    }

    /// The text of a top-level field, trimmed, unless it is blank.
    pub fn field_text(&self, key: &str) -> Option<&str> {
        Some(self.yaml().get(key)?.text()?.trim()).filter(|text| !text.is_empty())
    }

    /// Where the text of `name` is written, without its quotes.
    pub fn name_span(&self) -> Option<Span> {
        let name = self.yaml().get("name").filter(|name| name.text().is_some())?;
        Some(name.text_span(&self.text).unwrap_or(name.span))
    }

    pub fn body_start(&self) -> usize {
        match self.frontmatter() {
            Some(frontmatter) => frontmatter.body_start,
            None if self.format.is_markdown() => frontmatter::text_start(&self.text),
            None => self.text.len(),
        }
    }

    pub fn body(&self) -> &str {
        &self.text[self.body_start()..]
    }

    pub fn markdown(&self) -> &Markdown {
        self.markdown.get_or_init(|| markdown::parse(&self.text, self.body_start()))
    }

    /// Whether `markdown` has been called, and so costs nothing more.
    pub fn is_parsed(&self) -> bool {
        self.markdown.get().is_some()
    }

    /// Every path that the document names, in order.
    pub fn references(&self) -> &[Reference] {
        self.references.get_or_init(|| {
            if self.format.is_markdown() {
                let body = Span::new(self.body_start(), self.text.len());
                let in_body = reference::in_body(&self.text, self.markdown(), body);
                [self.references_in_frontmatter(), in_body].concat()
            } else if self.format == Format::Manifest {
                reference::in_manifest(&self.text, self.manifest())
            } else if self.is_recognized() {
                reference::in_data(self.format, &self.text, self.yaml())
            } else {
                Vec::new()
            }
        })
    }

    fn references_in_frontmatter(&self) -> Vec<Reference> {
        match self.format {
            Format::Skill => reference::in_frontmatter(&self.text, self.yaml()),
            _ => Vec::new(),
        }
    }

    /// The document read as either kind of eval file.
    pub fn evals(&self) -> EvalFile<'_> {
        EvalFile { format: self.format, text: &self.text, yaml: self.yaml() }
    }

    /// Whether the file is in the format that its name suggests.
    pub fn is_recognized(&self) -> bool {
        self.evals().is_recognized()
    }

    /// The reference that the cursor is on.
    pub fn reference_at(&self, offset: usize) -> Option<&Reference> {
        let references = self.references();
        let before =
            &references[..references.partition_point(|reference| reference.span.start <= offset)];
        before.last().filter(|reference| reference.span.has_cursor(offset))
    }

    pub fn mentions(&self) -> &[Mention] {
        self.mentions.get_or_init(|| {
            let body = Span::new(self.body_start(), self.text.len());
            [self.mentions_in_yaml(), mentions::scan(&self.text, body, self.markdown())].concat()
        })
    }

    fn mentions_in_yaml(&self) -> Vec<Mention> {
        let span = match self.format {
            Format::Skill => self.yaml().get("description").map(|description| description.span),
            Format::Markdown => None,
            _ => self.yaml_span(),
        };
        span.map(|span| mentions::scan(&self.text, span, &Markdown::default())).unwrap_or_default()
    }

    /// The words that may name skills, if the document is a list of them.
    pub fn listed_words(&self) -> &FxHashSet<String> {
        self.listed_words.get_or_init(|| listed_words::scan(&self.text, self.markdown()))
    }

    /// Whether both have the same frontmatter, anchors, paths and listed skills, which are all that
    /// the findings of other files depend on.
    pub fn has_same_interface(&self, other: &Self) -> bool {
        fn paths(document: &Document) -> impl Iterator<Item = (&str, bool, bool)> {
            document.references().iter().map(|reference| {
                (reference.span.of(&document.text), reference.is_link(), reference.is_pattern)
            })
        }
        self.format.is_markdown()
            && self.yaml_span().map(|span| span.of(&self.text))
                == other.yaml_span().map(|span| span.of(&other.text))
            && self.markdown().has_same_anchors(other.markdown())
            && paths(self).eq(paths(other))
            && other.listed_words.get().is_none_or(|words| words == self.listed_words())
    }

    pub fn manifest(&self) -> &Manifest {
        self.manifest.get_or_init(|| Box::new(Manifest::parse(&self.path, &self.text)))
    }

    /// The document read as `skill-lsp.toml`.
    pub fn config(&self) -> &ConfigFile {
        self.config.get_or_init(|| Box::new(ConfigFile::parse(&self.text)))
    }
}

fn wide_or_binary(bytes: &[u8]) -> Option<Unreadable> {
    match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            Some(Unreadable::OtherEncoding("UTF-32"))
        }
        [0xff, 0xfe, ..]
        | [0xfe, 0xff, ..]
        | [1..=127, 0, 1..=127, 0, ..]
        | [0, 1..=127, 0, 1..=127, ..] => Some(Unreadable::OtherEncoding("UTF-16")),
        _ if bytes.iter().take(1024).filter(|&&byte| byte == 0).count() > 1 => {
            Some(Unreadable::Binary)
        }
        _ => None,
    }
}
