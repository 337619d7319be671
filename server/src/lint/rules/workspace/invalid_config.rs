use crate::lint::rules;
use crate::lint::rules::prelude::*;
use crate::text::words::did_you_mean;

pub static RULE: Rule = Rule {
    name: "invalid-config",
    level: Level::Error,
    aliases: &[],
    summary: "`skill-lsp.toml` has a syntax error, or a wrong key, value or rule name, or \
              names a schema or a list that cannot be used.",
    explanation: "The rest of the file still applies in an editor. `check` exits with status 2 \
                  and fixes nothing.",
    fix: Some("an editor offers the nearest key or value."),
    example: Example::file(
        "skill-lsp.toml",
        "targets = [\"claud-code\"]\n",
        "targets = [\"claude-code\"]\n",
    ),
    scope: Scope::File(&[Role::Config], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let file = context.document.config();
    let change_to = |span, text: &str| {
        Fix::new(
            Applicability::Manual,
            format!("Change to {}", code(text)),
            vec![Edit::replace(span, text)],
        )
    };
    for problem in &file.problems {
        out.add(problem.span, &problem.message)
            .fix(|| Some(change_to(problem.span, problem.replacement.as_ref()?)));
    }
    let (workspace, config) = (context.workspace, &context.document.path);
    for (name, span) in &file.schemas {
        if let Err(cause) = &*workspace.house_schema(config, name) {
            out.add(*span, describe_faulty_schema(name, cause));
        }
    }
    for (name, span) in &file.lists {
        if let Err(cause) = workspace.house_list(config, name) {
            out.add(*span, format!("The list {} cannot be used: {cause}", code(name)));
        }
    }
    for (name, span) in
        file.rule_names.iter().filter(|(name, _)| rules::named(name).next().is_none())
    {
        let meant = rules::nearest_name(name);
        out.add(*span, format!("There is no rule {}{}", code(name), did_you_mean(meant))).fix(
            || {
                Some(change_to(
                    *span,
                    meant.filter(|meant| !meant.contains('.') && !name.contains('.'))?,
                ))
            },
        );
    }
}

pub fn describe_faulty_schema(name: &str, cause: &str) -> String {
    format!("The schema {} cannot be used: {cause}", code(name))
}
