//! Finds the frontmatter keys that a script or a workflow may read. Nothing is run or parsed.

use memchr::memmem;

use crate::spec::fields::SKILL_FILE;
use crate::text::Span;

const EXTENSIONS: [&str; 22] = [
    "py", "js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx", "sh", "bash", "zsh", "rb", "ps1",
    "psm1", "go", "rs", "cs", "pl", "php", "astro", "lua",
];
/// What programs call the parsed frontmatter. A longer name counts if it ends in one of these.
const HOLDERS: [&str; 12] = [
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
        Some((_, "yml" | "yaml")) => folder == "workflows" || name == ".gitlab-ci.yml",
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
    let signs =
        ["yaml", "frontmatter", "front matter", "front-matter", "front_matter", "gray-matter"];
    signs.iter().chain(&["yq ", "^name:", "^description:", "^---"]).any(|sign| lower.contains(sign))
}

/// Each word that is used as a key would be: in quotes, as `^key:`, or as in `meta.key`.
pub fn keys(text: &str) -> Vec<Span> {
    let is_part_of_key = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    let words = text.split(|c| !is_part_of_key(c)).filter(|word| !word.is_empty());
    let mut spans: Vec<Span> = words.filter_map(|word| Span::locate(text, word)).collect();
    spans.retain(|span| is_used_as_key(&text[..span.start], &text[span.end..]));
    spans
}

fn is_used_as_key(before: &str, after: &str) -> bool {
    const QUOTES: [char; 2] = ['"', '\''];
    if before.ends_with(QUOTES) {
        return after.starts_with(QUOTES) || after.starts_with(':');
    }
    if ["^", "^(", "\\s*", "\\s+", "\\n"].iter().any(|start| before.ends_with(start)) {
        return after.starts_with([':', ')', '|']) || after.starts_with("\\s");
    }
    let Some(holder) = before.strip_suffix('.') else { return false };
    // As in `yq '.key'`.
    if holder.ends_with(QUOTES) {
        return true;
    }
    let holder = holder.trim_end_matches(['?', '!']).as_bytes();
    let ends_with = |name: &&str| {
        holder.len() >= name.len()
            && holder[holder.len() - name.len()..].eq_ignore_ascii_case(name.as_bytes())
    };
    HOLDERS.iter().any(ends_with) && !after.starts_with('(')
}

/// The program that a script's first line names, as it would be typed before the script's path.
pub fn interpreter(text: &str) -> Option<String> {
    let mut words = text.strip_prefix("#!")?.lines().next()?.split_whitespace();
    let program = words.next()?.rsplit('/').next()?;
    let words: Vec<&str> = match program {
        "env" => words.skip_while(|word| *word == "-S").collect(),
        _ => [program].into_iter().chain(words).collect(),
    };
    let is_plain =
        |word: &&str| word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    (!words.is_empty() && words.iter().all(is_plain)).then(|| words.join(" "))
}
