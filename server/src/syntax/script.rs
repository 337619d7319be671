//! Finds the frontmatter keys that a script or a workflow may read. Nothing is run or parsed.

use memchr::memmem;

use crate::spec::fields::SKILL_FILE;
use crate::text::Span;

const EXTENSIONS: [&str; 22] = [
    "py", "js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx", "sh", "bash", "zsh", "rb", "ps1",
    "psm1", "go", "rs", "cs", "pl", "php", "astro", "lua",
];
/// Common variable names for parsed frontmatter. A longer name counts if it ends in one of these.
const VARIABLE_NAMES: [&str; 12] = [
    "fm",
    "meta",
    "metadata",
    "data",
    "matter",
    "fields",
    "attrs",
    "attributes",
    "header",
    "parsed",
    "yaml",
    "skill",
];

/// Whether a file of this name, in a folder of that name, holds code.
pub fn is_script(folder: &str, name: &str) -> bool {
    match name.rsplit_once('.') {
        Some((_, "yml" | "yaml")) => {
            folder == "workflows"
                || name.starts_with("action.")
                || name.starts_with('.')
                || name.starts_with("Taskfile")
        }
        Some((_, extension)) => EXTENSIONS.contains(&extension),
        None => {
            matches!(name, "Makefile" | "justfile" | "Justfile" | "Rakefile")
                || matches!(folder, "bin" | "scripts" | "tools" | ".githooks" | ".husky")
        }
    }
}

pub fn reads_frontmatter(text: &str) -> bool {
    if memmem::find(text.as_bytes(), SKILL_FILE.as_bytes()).is_none() {
        return false;
    }
    let lower = text.to_ascii_lowercase();
    let signs = ["yaml", "matter", "yq ", "'^", "\"^", "/^"];
    signs.iter().any(|sign| lower.contains(sign))
}

/// Each word that is used as a key would be: in quotes, as `^key:`, as in `meta.key`, or as a
/// field of a schema. Of `x.risk`, that is the first part.
pub fn keys(text: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    for line in text.lines() {
        let listed = list_of_keys(line).unwrap_or_default();
        for word in words(line).filter_map(|word| Span::locate(line, word)) {
            if listed.covers(word) || is_used_as_key(&line[..word.start], &line[word.end..]) {
                spans.extend(Span::locate(text, word.of(line)));
            }
        }
    }
    spans
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-')
        .filter(|word| !word.is_empty())
}

/// The inside of `^(a|b)`, of `{ a, b } = meta`, or of a shell's `for key in a b;`.
fn list_of_keys(line: &str) -> Option<Span> {
    let between = |open: &str, close: char| Some(line.split_once(open)?.1.split_once(close)?.0);
    let is_frontmatter =
        |rest: &str| ends_with_frontmatter_variable(rest.trim_end_matches([';', ' ']));
    let unpacked = line.split_once("} = ").filter(|(_, rest)| is_frontmatter(rest));
    let looped = between(" in ", ';').filter(|_| line.trim_start().starts_with("for "));
    let list = between("^(", ')').or(unpacked.and_then(|_| between("{", '}'))).or(looped)?;
    Span::locate(line, list)
}

fn is_used_as_key(before: &str, after: &str) -> bool {
    const QUOTES: [char; 2] = ['"', '\''];
    const TYPES: [&str; 6] = [": z.", "?: ", ": Option<", ": Optional[", ": Vec<", ": String,"];
    if before.ends_with(QUOTES) {
        return after.starts_with(QUOTES)
            || after.starts_with([':', '.'])
            || after.starts_with(",omitempty");
    }
    if ["^", "\\s*", "\\s+", "\\n"].iter().any(|start| before.ends_with(start)) {
        return after.starts_with(':') || after.starts_with("\\s");
    }
    if before.ends_with("[:") || TYPES.iter().any(|kind| after.starts_with(kind)) {
        return true;
    }
    let Some(receiver) = before.strip_suffix('.') else { return false };
    // As in `yq '.key'`.
    let starts_query =
        receiver.ends_with(QUOTES) || (receiver.ends_with(' ') && !receiver.trim_end().is_empty());
    !after.starts_with('(')
        && (starts_query || ends_with_frontmatter_variable(receiver.trim_end_matches(['?', '!'])))
}

fn ends_with_frontmatter_variable(code: &str) -> bool {
    let code = code.as_bytes();
    VARIABLE_NAMES.iter().any(|name| {
        code.len() >= name.len()
            && code[code.len() - name.len()..].eq_ignore_ascii_case(name.as_bytes())
    })
}
