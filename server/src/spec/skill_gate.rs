//! Skill Gate's `evals/cases.yaml`, and the programs that it looks for on the host.

use std::sync::LazyLock;

use super::shape::Shape::{
    Any, Bool, Either, Integer, IntegerIn, Map, Null, Number, OneOfAnyCase, Path, Text,
};
use super::shape::{Key, Shape, list, map_of, one_of};

pub const GOLDENS_FOLDER: &str = "evals/goldens/";
/// A folder of this name is a mount point, and need not match the skill's name.
pub const MOUNT_FOLDER: &str = "pack";
/// The texts that `output_optional` takes for true, beside YAML's own.
pub const TRUE_TEXTS: [&str; 4] = ["1", "true", "yes", "y"];

/// Each program, and the words in a skill that show that it is needed.
pub const HOST_TOOLS: &[(&str, &[&str])] = &[
    ("pandoc", &["pandoc"]),
    ("playwright", &["playwright"]),
    ("libreoffice", &["libreoffice", "soffice"]),
];
pub const SCRIPT_EXTENSIONS: [&str; 3] = ["py", "sh", "bash"];
pub const SCRIPT_CHARACTERS_READ: usize = 8000;

pub static CASES_FILE: LazyLock<Shape> = LazyLock::new(|| {
    Map(vec![
        Key::optional("schema", IntegerIn(1, 1), "The version of this file's format."),
        Key::required(
            "skill",
            Text,
            "The skill under test: its `name`, which is also its folder's.",
        ),
        Key::required("cases", list(case()), "The eval cases. Only pinned ones run."),
        budgets(),
        verify(),
    ])
});

fn case() -> Shape {
    Map(vec![
        Key::required("id", Text, "A unique id of lowercase letters, digits and hyphens."),
        Key::required("prompt", Text, "The task given to the agent."),
        Key::optional(
            "status",
            one_of(&["pinned", "draft"]),
            "Only `pinned` cases run. The default is `draft`.",
        ),
        Key::optional("should_trigger", Bool, "`false` expects the skill to stay unused."),
        Key::optional("input", input(), "Files to put in the agent's workspace."),
        Key::optional("golden", Either(vec![golden(), Null]), "The expected output file."),
        Key::optional("contains", Any, "A text, or a list of texts, that the output must contain."),
        Key::optional(
            "min_pages",
            Either(vec![Integer, Null]),
            "The fewest pages the output may have.",
        ),
        Key::optional(
            "output_optional",
            Either(vec![Bool, Any]),
            "`true` passes without an output file.",
        ),
        Key::optional("trigger_mode", Bool, "`true` checks only that the skill is picked."),
        budgets(),
        verify(),
    ])
}

fn input() -> Shape {
    Map(vec![
        Key::optional("files", list(input_file()), "The fixtures of this case."),
        Key::optional("needs_upload", Bool, "`true` skips the file checks for this case."),
    ])
}

fn input_file() -> Shape {
    Map(vec![
        Key::required(
            "src",
            Path,
            "A fixture, relative to the skill. It must exist, for drafts too.",
        ),
        Key::required("dest", Text, "Where the fixture goes in the agent's workspace."),
    ])
}

fn golden() -> Shape {
    Map(vec![
        Key::required("output_path", Text, "Where the agent writes its output."),
        Key::required("path", Path, "The expected file, under `evals/goldens/`."),
        Key::optional(
            "kind",
            one_of(&["text", "json", "bytes"]),
            "How the two files are compared.",
        ),
    ])
}

fn ceiling() -> Shape {
    Either(vec![IntegerIn(1, i64::MAX), Null, one_of(&[""])])
}

fn budgets() -> Key {
    Key::optional(
        "budgets",
        Either(vec![
            Map(vec![
                Key::optional("tokens_total", ceiling(), "The most tokens that a run may use."),
                Key::optional("max_steps", ceiling(), "The most steps that a run may take."),
            ]),
            Null,
        ]),
        "Ceilings for a run.",
    )
}

fn on_fail() -> Shape {
    Either(vec![
        OneOfAnyCase(
            ["block", "warn", "fail", "fail the check", "warning", "warn only"]
                .map(String::from)
                .into(),
        ),
        Null,
        one_of(&[""]),
    ])
}

fn verify() -> Key {
    Key::optional(
        "judge",
        Either(vec![
            Map(vec![
                Key::optional(
                    "min_confidence",
                    Either(vec![Number, Null]),
                    "The confidence below which a judgement does not count.",
                ),
                Key::optional(
                    "score_no_trigger",
                    Bool,
                    "Also judge cases that should not trigger.",
                ),
                Key::optional(
                    "on_fail",
                    Either(vec![map_of(on_fail()), Null]),
                    "For each question, whether failing it blocks or only warns.",
                ),
                Key::optional(
                    "extra_questions",
                    list(question()),
                    "Your own questions for the judge.",
                ),
            ]),
            Null,
        ]),
        "Settings for the model that judges a run.",
    )
}

fn question() -> Shape {
    Map(vec![
        Key::required("id", Text, "A unique id for the question."),
        Key::required("type", one_of(&["predicate", "choice", "score"]), "The kind of answer."),
        Key::required("ask", Text, "The question."),
        Key::optional("on_fail", on_fail(), "Whether failing blocks, the default, or only warns."),
        Key::optional("choices", list(choice()), "Two or more answers, for type `choice`."),
        Key::optional("levels", list(Text), "Two or more levels, for type `score`."),
        Key::optional(
            "pass_if",
            Either(vec![
                Map(vec![
                    Key::optional("gte", Any, "The lowest passing score."),
                    Key::optional("in", Any, "The passing answers."),
                ]),
                Null,
            ]),
            "Which answers pass.",
        ),
        Key::optional(
            "include_when",
            Either(vec![one_of(&["path_recorded"]), Text, Null]),
            "Ask only when this holds.",
        ),
    ])
}

fn choice() -> Shape {
    Map(vec![
        Key::optional("value", Any, "The answer."),
        Key::optional("description", Any, "What the answer means."),
        Key::optional("pass", Either(vec![Bool, Any]), "Whether the answer passes."),
    ])
}
