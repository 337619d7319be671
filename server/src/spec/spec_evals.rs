//! `evals/evals.json` in the shape that the specification's guide describes.

use std::sync::LazyLock;

use super::shape::Shape::{Any, Either, Integer, Map, Null, Path, Text};
use super::shape::{Key, Shape, list};

pub static EVALS_FILE: LazyLock<Shape> = LazyLock::new(|| {
    Map(vec![
        Key::required("skill_name", Text, "The skill under test: the `name` in its SKILL.md."),
        Key::required("evals", list(eval()), "The test cases."),
    ])
});

// Real files vary these keys, so none is required.
fn eval() -> Shape {
    Map(vec![
        Key::optional("id", Either(vec![Integer, Text]), "A unique id."),
        Key::optional("prompt", Text, "The task given to the agent."),
        Key::optional("expected_output", Any, "What success looks like, in words."),
        Key::optional("assertions", Any, "Statements about the output that can be checked."),
        Key::optional(
            "files",
            Either(vec![list(Either(vec![Path, Any])), Null]),
            "Input files, relative to the skill.",
        ),
    ])
}
