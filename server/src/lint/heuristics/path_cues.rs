//! Reads the words around a path: is it a file of the skill, or an example, an output, or the user's?

use crate::document::reference::Form;
use crate::document::reference::Reference;
use crate::text::Span;
use crate::text::lines::line_before;

/// How many bytes around the path are searched for cue words. A line may be very long.
const CUE_WINDOW: usize = 240;
const CREATION_WINDOW: usize = 60;

pub struct PathCues {
    /// The line up to the path and after it, in lower case.
    before: String,
    after: String,
    starts_line: bool,
}

impl PathCues {
    pub fn of(text: &str, reference: &Reference) -> Self {
        let span = reference.span;
        let before =
            &text[text.ceil_char_boundary(span.start.saturating_sub(CUE_WINDOW))..span.start];
        let after = &text[span.end..text.floor_char_boundary(span.end + CUE_WINDOW)];
        Self {
            before: before.rsplit(['\n', '\r']).next().unwrap_or(before).to_lowercase(),
            after: after.split(['\n', '\r']).next().unwrap_or(after).to_lowercase(),
            starts_line: before.contains(['\n', '\r']),
        }
    }

    /// Whether the reader is told to open the path, or the path starts a list item or a table cell.
    pub fn has_cue(&self) -> bool {
        const VERBS: [&str; 7] = ["see", "read", "load", "follow", "open", "consult", "refer to"];
        let lead = self.before.trim_end_matches([' ', '\t', '`', '*', '_', ':', '[', '@', '"']);
        let marker = self.before.trim_end_matches(['`', '*', '_', '[', '@']).trim();
        let is_number =
            marker.strip_suffix(['.', ')']).is_some_and(|digits| digits.parse::<u16>().is_ok());
        let heads_item =
            self.starts_line && (is_number || matches!(marker, "-" | "*" | "+" | "- [ ]"));
        heads_item || lead.ends_with('|') || VERBS.iter().any(|verb| ends_with_word(lead, verb))
    }

    pub fn is_commented_out(&self, form: Form) -> bool {
        let marks: &[&str] = match form {
            Form::ShellBlock | Form::OtherBlock => &["# ", "// "],
            _ => &["[//]:", "[comment]:"],
        };
        self.starts_line && marks.iter().any(|mark| self.before.trim_start().starts_with(mark))
    }

    pub fn is_example(&self) -> bool {
        const MARKERS: [&str; 12] = [
            "e.g.",
            "e.g,",
            "for example",
            "for instance",
            "such as",
            "example:",
            "example**",
            "示例",
            "例如",
            "比如",
            "例えば",
            "例：",
        ];
        MARKERS.iter().any(|marker| self.before.contains(marker)) || self.has_word("would")
    }

    pub fn is_created(&self) -> bool {
        const VERBS: [&str; 9] = [
            "create",
            "creates",
            "write",
            "writes",
            "save",
            "saved",
            "generate",
            "generates",
            "add",
        ];
        const PHRASES: [&str; 8] =
            ["output to", "written to", "写入", "保存", "创建", "生成", "作成", "出力"];
        let near = &self.before
            [self.before.ceil_char_boundary(self.before.len().saturating_sub(CREATION_WINDOW))..];
        words(near).any(|word| VERBS.contains(&word))
            || PHRASES.iter().any(|phrase| near.contains(phrase))
    }

    pub fn is_changed(&self) -> bool {
        const VERBS: [&str; 7] = ["edit", "update", "append", "modify", "change", "record", "bump"];
        self.is_created() || words(&self.before).any(|word| VERBS.contains(&word))
    }

    pub fn is_conditional(&self) -> bool {
        const STATES: [&str; 6] =
            ["exists", "exist", "present", "available", "installed", "created"];
        (self.has_word("if") && STATES.iter().any(|state| self.has_word(state)))
            || [
                "removed",
                "deleted",
                "no longer",
                "(future",
                "(planned",
                "coming soon",
                "(tbd",
                "(todo",
            ]
            .iter()
            .any(|word| self.before.contains(word) || self.after.contains(word))
    }

    pub fn has_possessive(&self) -> bool {
        let lead = self.before.trim_end_matches([' ', '`', '*', '_']);
        let is_own = ["this skill's", "this skill’s"].iter().any(|own| lead.ends_with(own));
        !is_own
            && (lead.ends_with("'s")
                || lead.ends_with("’s")
                || ends_with_word(lead, "its")
                || ends_with_word(lead, "their"))
    }

    /// Whether the path is run as a program, or given to an interpreter.
    pub fn is_run(&self) -> bool {
        const RUNNERS: [&str; 15] = [
            "python", "python3", "node", "bun", "bash", "sh", "zsh", "deno", "tsx", "ts-node",
            "ruby", "pwsh", "run", "source", "rscript",
        ];
        let lead = self.before.trim_end_matches([' ', '"', '\'']);
        let last = lead
            .rsplit([' ', '`', '(', '/'])
            .find(|word| !word.starts_with('-'))
            .unwrap_or_default();
        matches!(last, "" | "$" | "&&" | "|") || RUNNERS.contains(&last)
    }

    pub fn is_told_to_run(&self) -> bool {
        let lead = self.before.trim_end_matches([' ', '`', '*', '_', ':']);
        ["run", "execute", "use", "call"].iter().any(|verb| ends_with_word(lead, verb))
    }

    fn has_word(&self, word: &str) -> bool {
        let has_it = |text: &str| text.contains(word) && words(text).any(|own| own == word);
        has_it(&self.before) || has_it(&self.after)
    }
}

/// Whether the line says that what it names need not be there, or comes from elsewhere.
pub fn is_optional(line: &str) -> bool {
    const PHRASES: [&str; 8] = [
        "when installed",
        "if installed",
        "if available",
        "when available",
        "(optional",
        "(planned",
        "(external",
        "://",
    ];
    let line = line.to_lowercase();
    PHRASES.iter().any(|phrase| line.contains(phrase))
}

/// A name that stands for any file, such as `foo.md` or `stepN.md`.
pub fn is_placeholder_path(path: &str) -> bool {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    let is_placeholder_word = |word: &str| {
        matches!(word, "foo" | "bar" | "baz" | "filename" | "my" | "your")
            || word.starts_with("xx")
            || word.starts_with("yyyy")
    };
    let lower = stem.to_lowercase();
    words(&lower).any(is_placeholder_word)
        || ["file_name", "script_name", "file-name", "script-name", "skill-name"]
            .iter()
            .any(|name| lower.contains(name))
        || stem
            .strip_suffix('N')
            .is_some_and(|rest| !rest.ends_with(|c: char| c.is_ascii_uppercase()))
}

/// The words in the path's line and the previous line that could be names of skills.
pub fn names_near(text: &str, path: Span) -> impl Iterator<Item = &str> {
    let window = Span::new(
        text.ceil_char_boundary(path.start.saturating_sub(CUE_WINDOW)),
        text.floor_char_boundary(path.end + CUE_WINDOW),
    );
    let (before, after) = (&text[window.start..path.start], &text[path.end..window.end]);
    let line_start = before.rfind(['\n', '\r']).map_or(0, |at| at + 1);
    let before = &before[line_before(before, line_start).map_or(0, |line| line.start)..];
    let after = after.split(['\n', '\r']).next().unwrap_or(after);
    [before, after]
        .into_iter()
        .flat_map(|part| part.split(|c: char| !c.is_alphanumeric() && c != '-'))
        .filter(|word| word.len() > 2)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
}

fn ends_with_word(text: &str, word: &str) -> bool {
    text.strip_suffix(word).is_some_and(|rest| !rest.ends_with(char::is_alphanumeric))
}
