//! The paths that a document names, in whatever form. `resolve` says where they lead.

use crate::spec::claude_code::PLUGIN_ROOT;
use std::borrow::Cow;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use super::kind::Format;
use super::manifest::Manifest;
use crate::spec::shape::Shape;
use crate::syntax::markdown::{self, Link, LinkKind, Markdown, RegionKind};
use crate::syntax::paths::{self, PathToken};
use crate::syntax::reparse::HasSpans;
use crate::syntax::yaml::{Node, Yaml};
use crate::text::Span;

#[derive(Clone, Copy, Debug)]
pub struct Reference {
    pub form: Form,
    pub base: Base,
    /// The path alone. Empty for a link within the document.
    pub path: Span,
    /// The path with its variable and its fragment.
    pub span: Span,
    /// What follows the `#`.
    pub fragment: Option<Span>,
    /// The path has a wildcard or a placeholder.
    pub is_pattern: bool,
    /// The path is in the text of a link. A rename updates it, but only the link's destination must
    /// exist.
    pub is_label: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Link(LinkKind),
    /// All of a piece of inline code.
    Code,
    /// A word of a command in inline code.
    Command,
    Prose,
    ShellBlock,
    OtherBlock,
    /// A word of a command that `allowed-tools` permits.
    ToolPattern,
    /// A path after a variable, in the command of a hook.
    Hook,
    /// The value of a field, such as `license` or an eval's fixture.
    Field,
}

/// Where a path starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Base {
    /// The document's folder, or else the skill's.
    Relative,
    /// A variable for the skill's folder.
    Skill,
    /// A variable for the plugin's folder.
    Plugin,
    /// A variable for the project's folder.
    Project,
    /// A link that starts with `/`, which GitHub and editors take from the repository's root.
    Repository,
    /// One of a manifest's bases.
    Listed(usize),
}

impl Reference {
    pub fn is_link(&self) -> bool {
        matches!(self.form, Form::Link(_))
    }

    /// Whether it starts with Claude Code's variable for the plugin's folder, in a form that works.
    /// Authors make up others, such as `$PLUGIN_ROOT`.
    pub fn has_plugin_root(&self, text: &str) -> bool {
        let variable = &text[self.span.start..self.path.start];
        variable.contains(PLUGIN_ROOT) && (self.form == Form::Hook || variable.starts_with("${"))
    }

    /// The path with a link's escapes undone.
    pub fn decoded<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let written = self.path.of(text);
        if self.is_link() { decode(written) } else { written.into() }
    }

    pub fn decoded_fragment<'a>(&self, text: &'a str) -> Option<Cow<'a, str>> {
        self.fragment.map(|fragment| decode(fragment.of(text)))
    }

    /// Whether it has a fragment other than the top of the page, a line's number or a placeholder.
    pub fn names_heading(&self, text: &str) -> bool {
        let Some(name) = self.decoded_fragment(text) else { return false };
        let is_line_number = name
            .strip_prefix('L')
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        !matches!(&*name, "" | "top") && !is_line_number && !paths::has_placeholder(&name)
    }

    /// Whether it is a link that only an agent follows, since Markdown takes it for text.
    pub fn has_bare_space(&self, text: &str) -> bool {
        self.form == Form::Link(LinkKind::Inline)
            && self.span.of(text).contains(' ')
            && !text[..self.span.start].ends_with('<')
    }

    /// `path` as it must be written to replace this reference.
    pub fn encode(&self, text: &str, path: &str) -> String {
        let is_bracketed = text[..self.span.start].ends_with('<');
        if self.is_link() && !is_bracketed { encode_link(path) } else { path.to_string() }
    }
}

/// `path` as the destination of a Markdown link. Other scripts stay readable.
pub fn encode_link(path: &str) -> String {
    const SPECIAL: &AsciiSet = &CONTROLS
        .add(b' ')
        .add(b'(')
        .add(b')')
        .add(b'<')
        .add(b'>')
        .add(b'#')
        .add(b'?')
        .add(b'%')
        .add(b'|')
        .add(b'"');
    let encode = |part: &str| {
        if part.is_ascii() { utf8_percent_encode(part, SPECIAL).to_string() } else { part.into() }
    };
    let encoded: String = path.split_inclusive(|_| true).map(encode).collect();
    // `&name;` would be read as an HTML entity.
    if path.contains(';') { encoded.replace('&', "%26") } else { encoded }
}

pub fn decode(written: &str) -> Cow<'_, str> {
    if !written.contains(['%', '\\', '&']) {
        return written.into();
    }
    let unescaped = markdown::unescape(written);
    percent_decode_str(&unescaped).decode_utf8_lossy().into_owned().into()
}

/// The paths in the fields of a YAML or JSON file.
pub(super) fn in_data(format: Format, text: &str, yaml: &Yaml) -> Vec<Reference> {
    let mut references = Vec::new();
    if let (Some(shape), Some(root)) = (format.shape(), &yaml.root) {
        fields(text, root, shape, &mut references);
    }
    if format == Format::Evals {
        // Authors write these from `evals/` as often as from the skill.
        for reference in &mut references {
            reference.base = Base::Relative;
        }
    }
    references.sort_by_key(|reference| reference.span);
    references
}

/// A path that is written with escapes is left out.
pub(super) fn in_manifest(text: &str, manifest: &Manifest) -> Vec<Reference> {
    let paths =
        manifest.paths().filter(|path| !path.text.is_empty() && path.span.of(text) == path.text);
    let mut references: Vec<Reference> = paths
        .map(|path| Reference {
            base: Base::Listed(path.base),
            is_pattern: path.text.contains('*'),
            ..field(path.span)
        })
        .collect();
    references.sort_by_key(|reference| reference.span);
    references
}

pub(super) fn in_body(text: &str, markdown: &Markdown, part: Span) -> Vec<Reference> {
    let text = &text[..part.end];
    let links = markdown
        .links
        .iter()
        .filter(|link| part.covers(link.span))
        .filter_map(|link| from_link(text, link));
    let tokens = paths::scan(text, part.start, markdown);
    let mut references: Vec<Reference> =
        links.chain(tokens.iter().filter_map(|token| from_token(text, markdown, token))).collect();
    references.sort_by_key(|reference| reference.span);
    references
}

/// Every path with a folder or a fragment that the body may turn out to have, outside links.
pub fn candidates(text: &str, body_start: usize) -> impl Iterator<Item = Reference> {
    let markdown = Markdown::default();
    paths::candidates(text, body_start).filter_map(move |token| from_token(text, &markdown, &token))
}

impl HasSpans for Reference {
    fn start(&self) -> usize {
        self.span.start
    }

    fn move_spans(&mut self, shift: impl Fn(&mut Span)) {
        [&mut self.span, &mut self.path].into_iter().chain(&mut self.fragment).for_each(shift);
    }
}

/// What a variable such as `${CLAUDE_SKILL_DIR}/` stands for, if we can know.
pub fn base_of_variable(variable: &str) -> Option<Base> {
    let letters: String = variable
        .chars()
        .filter(char::is_ascii_alphabetic)
        .map(|c| c.to_ascii_lowercase())
        .collect();
    let name = ["claude", "hermes", "codex", "this"]
        .iter()
        .fold(letters.as_str(), |name, owner| name.trim_start_matches(owner));
    match name {
        "skilldir" | "skillpath" | "skillroot" | "skillfolder" | "skilldirectory"
        | "skillbasedir" | "pathtoskill" => Some(Base::Skill),
        // `$BASE_DIR` is a shell variable like any other.
        "basedir" if !variable.contains('_') => Some(Base::Skill),
        "pluginroot" => Some(Base::Plugin),
        "projectdir" if variable.contains("CLAUDE") => Some(Base::Project),
        _ => None,
    }
}

fn from_link(text: &str, link: &Link) -> Option<Reference> {
    let span = link.destination;
    let written = span.of(text);
    let has_scheme = written.split_once(':').is_some_and(|(scheme, _)| {
        !scheme.contains(['/', '#']) && !paths::has_known_extension(scheme)
    });
    if written.is_empty()
        || has_scheme
        || written.starts_with(['~', '\\'])
        || written.starts_with("//")
        || written == "/"
        || written.starts_with("www.")
    {
        return None;
    }
    let (before_fragment, fragment) = match fragment_start(written) {
        Some(at) => (&written[..at], Some(Span::new(span.start + at + 1, span.end))),
        None => (written, None),
    };
    let mut full_path = before_fragment.split('?').next().unwrap_or_default();
    // In `run.py:12` and `run.py:main`, the colon starts a place in the file.
    if let Some((file, _)) = full_path.split_once(':').filter(|(file, place)| {
        paths::has_known_extension(file) || !paths::has_known_extension(place)
    }) {
        full_path = file;
    }
    let (base, prefix_len) = match paths::variable_len(full_path) {
        Some(len) => (base_of_variable(&full_path[..len])?, len),
        None if full_path.starts_with('/') => (Base::Repository, 1),
        None => (Base::Relative, 0),
    };
    let path = Span::new(span.start + prefix_len, span.start + full_path.len());
    let is_pattern = paths::has_placeholder(&decode(path.of(text)));
    Some(Reference {
        form: Form::Link(link.kind),
        base,
        path,
        span,
        fragment,
        is_pattern,
        is_label: false,
    })
}

/// The `#` of an entity such as `&#246;` does not start a fragment.
fn fragment_start(destination: &str) -> Option<usize> {
    let is_entity = |at: usize| destination[..at].ends_with('&') && destination[at..].contains(';');
    destination.match_indices('#').map(|(at, _)| at).find(|at| !is_entity(*at))
}

fn from_token(text: &str, markdown: &Markdown, token: &PathToken) -> Option<Reference> {
    let base = token
        .variable
        .map_or(Some(Base::Relative), |variable| base_of_variable(variable.of(text)))?;
    let span = Span::new(
        token.variable.unwrap_or(token.path).start,
        token.fragment.unwrap_or(token.path).end,
    );
    let form = match token.region {
        None => Form::Prose,
        Some(region) => match region.kind {
            RegionKind::InlineCode => {
                let code = region.span.trim(text);
                let is_all = code.start + 1 >= span.start
                    && !text[span.end.min(code.end)..code.end].contains(' ');
                if is_all { Form::Code } else { Form::Command }
            }
            RegionKind::ShellBlock => Form::ShellBlock,
            RegionKind::Comment => return None,
            // An attribute's value is a link of its own.
            RegionKind::Html if text[..span.start].trim_end_matches(['"', '\'']).ends_with('=') => {
                return None;
            }
            _ => Form::OtherBlock,
        },
    };
    Some(Reference {
        form,
        base,
        path: token.path,
        span,
        fragment: token.fragment,
        is_pattern: token.is_pattern,
        is_label: is_label(markdown, span),
    })
}

fn is_label(markdown: &Markdown, span: Span) -> bool {
    let (links, uses) = (&markdown.links, &markdown.definition_uses);
    let next_link = links.get(links.partition_point(|link| link.destination.start < span.start));
    let last_use = uses[..uses.partition_point(|(used, _)| used.start <= span.start)].last();
    next_link.is_some_and(|link| link.kind != LinkKind::Html && link.span.covers(span))
        || last_use.is_some_and(|(used, _)| used.covers(span))
}

fn field(path: Span) -> Reference {
    Reference {
        form: Form::Field,
        base: Base::Skill,
        path,
        span: path,
        fragment: None,
        is_pattern: false,
        is_label: false,
    }
}

/// The paths in the frontmatter of a SKILL.md.
pub(super) fn in_frontmatter(text: &str, yaml: &Yaml) -> Vec<Reference> {
    let mut references = Vec::from_iter(license(text, yaml));
    let nodes = yaml.get("allowed-tools").into_iter().flat_map(Node::descendants);
    for node in nodes.filter(|node| node.scalar().is_some() && !node.is_alias()) {
        let tokens = paths::scan_command(text, node.span).into_iter();
        let named = tokens.filter_map(|token| from_token(text, &Markdown::default(), &token));
        let with_folder = named.filter(|reference| reference.span.of(text).contains('/'));
        references.extend(
            with_folder.map(|reference| Reference { form: Form::ToolPattern, ..reference }),
        );
    }
    for command in hook_commands(yaml) {
        let tokens = paths::scan_command(text, command.span)
            .into_iter()
            .filter(|token| token.variable.is_some());
        let named = tokens.filter_map(|token| from_token(text, &Markdown::default(), &token));
        references.extend(named.map(|reference| Reference { form: Form::Hook, ..reference }));
    }
    references.sort_by_key(|reference| reference.span);
    references
}

/// The value of each `command` under `hooks`.
pub fn hook_commands(yaml: &Yaml) -> impl Iterator<Item = &Node> {
    let nodes =
        yaml.get("hooks").into_iter().flat_map(Node::descendants).filter(|node| !node.is_alias());
    nodes
        .filter_map(|node| node.entries().iter().find(|entry| entry.key == "command"))
        .map(|entry| &entry.value)
        .filter(|command| command.scalar().is_some() && !command.is_alias())
}

/// The word of `license` that may name a file, as in "Proprietary. See LICENSE.txt".
fn license(text: &str, yaml: &Yaml) -> Option<Reference> {
    let value = yaml.get("license")?.span.of(text);
    let words = value
        .split(|c: char| c.is_whitespace() || "\"'`,;()[]".contains(c))
        .map(|word| word.trim_end_matches('.'));
    // In "FREE SOFTWARE LICENSE AGREEMENT" the word is part of a title.
    let is_pointed_at = |word: &str| {
        let before = value.split(word).next().unwrap_or_default().to_lowercase();
        let last = before.split(|c: char| !c.is_alphanumeric()).rfind(|word| !word.is_empty());
        matches!(last, None | Some("see" | "in" | "file" | "to" | "per" | "the" | "bundled"))
    };
    let names_file = |word: &&str| {
        let name = word.rsplit('/').next().unwrap_or(word);
        let is_bare_name =
            ["LICENSE", "LICENCE", "COPYING"].iter().any(|stem| name.starts_with(stem))
                && (*word != name || is_pointed_at(word));
        !word.contains("://")
            && !word.starts_with(['/', '~'])
            && (paths::has_known_extension(word) || is_bare_name)
    };
    words.into_iter().find(names_file).and_then(|word| Span::locate(text, word)).map(field)
}

fn fields(text: &str, node: &Node, shape: &Shape, references: &mut Vec<Reference>) {
    if node.is_alias() {
        return;
    }
    if shape.is_path() && node.string().is_some_and(|path| !path.is_empty()) {
        references.extend(node.text_span(text).map(field));
    }
    for item in node.items() {
        fields(text, item, shape, references);
    }
    for entry in node.entries() {
        if let Some(shape) = shape.child(&entry.key) {
            fields(text, &entry.value, shape, references);
        }
    }
}
