//! `evals/evals.json` in the shape that the specification's guide describes.

use super::shape::Shape::{Any, Either, Integer, List, Map, Null, Path, Text};
use super::shape::{Key, Shape};

pub static EVALS_FILE: Shape = Map(&[
    Key::required("skill_name", Text, "The skill under test: the `name` in its SKILL.md."),
    Key::required("evals", List(&EVAL), "The test cases."),
]);

// Real files vary these keys, so none is required.
const EVAL: Shape = Map(&[
    Key::optional("id", Either(&[Integer, Text]), "A unique id."),
    Key::optional("prompt", Text, "The task given to the agent."),
    Key::optional("expected_output", Any, "What success looks like, in words."),
    Key::optional("assertions", Any, "Statements about the output that can be checked."),
    Key::optional(
        "files",
        Either(&[List(&Either(&[Path, Any])), Null]),
        "Input files, relative to the skill.",
    ),
]);
