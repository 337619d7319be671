use crate::lint::rules::prelude::*;
use crate::syntax::json;

pub static RULE: Rule = Rule {
    name: "invalid-manifest",
    level: Level::Warning,
    aliases: &[],
    summary: "A plugin or marketplace manifest is not valid JSON.",
    explanation: "Manifests are the files `plugin.json` and `marketplace.json` in `.claude-plugin`, \
                  another `.CLIENT-plugin`, `.github/plugin` or `.agents/plugins`, and any other \
                  `plugin.json` or `openclaw.plugin.json` that has `skills`.",
    fix: None,
    example: Example::file(super::PLUGIN, "{ \"name\": \"sea\", }\n", "{ \"name\": \"sea\" }\n"),
    scope: Scope::File(&[Role::Manifest], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    if let Some((span, message)) = json::first_error(context.text) {
        out.add(
            span,
            format!("{message}. Clients cannot read this manifest, so the plugin does not install"),
        )
        .topic("json");
    }
}
