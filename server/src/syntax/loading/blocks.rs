//! Parses a block in a dialect.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use super::fields::LoadedFields;
use super::tree::ParsedBlock;
use super::{lenient, quirks};
use crate::spec::dialect::{Dialect, YamlQuirk};
use crate::syntax::yaml::{self, Yaml};
use crate::text::Span;
use crate::text::lines::lines_in;

pub const OLD_LINE_BREAKS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];

/// Parses the blocks that clients make of one file, each at most once.
pub struct BlockParser<'a> {
    /// The file's own block, with whatever our parser recovered.
    own: Rc<ParsedBlock<'a>>,
    /// The text of that block if it has no errors, so that no client parses it again.
    valid: Option<&'a str>,
    has_old_line_break: bool,
    others: RefCell<Vec<(String, Option<Rc<ParsedBlock<'a>>>)>>,
}

impl<'a> BlockParser<'a> {
    /// `yaml` is what `text[span]` was read as.
    pub fn new(text: &'a str, span: Span, yaml: &'a Yaml) -> Self {
        let (root, block) = (yaml.root.as_ref(), span.of(text));
        let quirks = quirks::find(text, span, root);
        let is_valid = yaml.errors.is_empty() && yaml.too_deep.is_none();
        Self {
            own: Rc::new(ParsedBlock { text: text.into(), root: root.map(Cow::Borrowed), quirks }),
            valid: is_valid.then_some(block),
            has_old_line_break: has_old_line_break(block),
            others: RefCell::default(),
        }
    }

    /// The first quirk of each kind in the file's own block.
    pub fn quirks(&self) -> &[(YamlQuirk, Span)] {
        &self.own.quirks
    }

    /// The file's own fields, even if the dialect would reject the block.
    pub fn as_written(&self, dialect: &'static Dialect) -> LoadedFields<'a> {
        LoadedFields { tree: self.own.clone(), dialect }
    }

    /// `None` if the dialect refuses the block.
    pub fn parse(&self, block: &str, dialect: &'static Dialect) -> Option<LoadedFields<'a>> {
        let is_own = self.valid == Some(block);
        let breaks_lines = dialect.has_old_line_breaks
            && if is_own { self.has_old_line_break } else { has_old_line_break(block) };
        let mut tree = if breaks_lines {
            self.tree(&block.replace(OLD_LINE_BREAKS, "\n"))
        } else {
            self.tree(block)
        };
        if tree.is_none() && dialect.skips_leading_tabs && block.contains('\t') {
            tree = self.tree(&without_leading_tabs(block));
        }
        let tree = tree?;
        let is_refused = tree.quirks.iter().any(|(quirk, _)| dialect.rejects.contains(quirk));
        (!is_refused).then_some(LoadedFields { tree, dialect })
    }

    fn tree(&self, block: &str) -> Option<Rc<ParsedBlock<'a>>> {
        if self.valid == Some(block) {
            return Some(self.own.clone());
        }
        // A repair makes a block longer, but by far less than this.
        if block.len() > 4 * yaml::MAX_FRONTMATTER_BYTES {
            return None;
        }
        if let Some((_, tree)) = self.others.borrow().iter().find(|(text, _)| text == block) {
            return tree.clone();
        }
        let tree = lenient::read(block).map(Rc::new);
        self.others.borrow_mut().push((block.into(), tree.clone()));
        tree
    }
}

fn has_old_line_break(block: &str) -> bool {
    !block.is_ascii() && block.contains(OLD_LINE_BREAKS)
}

fn without_leading_tabs(block: &str) -> String {
    let mut result = String::new();
    for line in lines_in(block, Span::whole(block)) {
        let spaces = line.text.len() - line.text.trim_start_matches(' ').len();
        result.extend([&line.text[..spaces], line.content(), "\n"]);
    }
    result
}
