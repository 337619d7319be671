//! `agents/openai.yaml`, which tells Codex how to present and when to offer a skill.

use std::sync::LazyLock;

use super::shape::Shape::{Bool, IntegerIn, Map, Path, Text};
use super::shape::{Key, Shape, list, one_of};

pub const PATH: &str = "agents/openai.yaml";

pub static OPENAI_FILE: LazyLock<Shape> = LazyLock::new(|| {
    Map(vec![
        Key::optional("interface", interface(), "How the skill is shown."),
        Key::optional("policy", policy(), "When the skill is offered."),
        Key::optional(
            "dependencies",
            Map(vec![Key::optional("tools", list(tool()), "Tools that the skill needs.")]),
            "What the skill needs.",
        ),
    ])
});

fn interface() -> Shape {
    Map(vec![
        Key::optional("display_name", Text, "The title.").at_most(64),
        Key::optional("short_description", Text, "The summary.").at_most(1024),
        Key::optional("default_prompt", Text, "A suggested opening prompt.").at_most(1024),
        Key::optional("icon_small", Path, "A small icon under `assets/`."),
        Key::optional("icon_large", Path, "A large icon under `assets/`."),
        Key::optional("brand_color", Text, "The accent colour, as `\"#RRGGBB\"`."),
    ])
}

fn policy() -> Shape {
    Map(vec![
        Key::optional(
            "allow_implicit_invocation",
            Bool,
            "`false` removes the skill from the model's list, so that only a person can start it.",
        ),
        Key::optional(
            "products",
            list(one_of(&["codex", "chatgpt", "atlas"])),
            "Where the skill loads. A list without `codex` keeps it out of Codex.",
        ),
    ])
}

fn port() -> Shape {
    IntegerIn(0, 65535)
}

fn tool() -> Shape {
    Map(vec![
        Key::optional("type", Text, "The kind of tool. Required.").at_most(64),
        Key::optional("value", Text, "The tool's name. Required.").at_most(1024),
        Key::optional("transport", Text, "How to reach it.").at_most(64),
        Key::optional("description", Text, "What it is for.").at_most(1024),
        Key::optional("command", Text, "The command that starts it.").at_most(1024),
        Key::optional("url", Text, "Its address.").at_most(1024),
        Key::optional(
            "oauth",
            Map(vec![
                Key::optional("callbackPort", port(), "The port of the OAuth callback."),
                Key::optional("callback_port", port(), "The port of the OAuth callback."),
            ]),
            "OAuth settings.",
        ),
    ])
}
