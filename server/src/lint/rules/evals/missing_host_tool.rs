use crate::lint::edits::set_text;
use crate::lint::rules::prelude::*;
use crate::spec::limits;
use crate::spec::skill_gate::{HOST_TOOLS, SCRIPT_CHARACTERS_READ, SCRIPT_EXTENSIONS};
use crate::text::lines::{line_at, line_ending};
use crate::text::{ColumnUnit, paths};

pub static RULE: Rule = Rule {
    name: "missing-host-tool",
    level: Level::Off,
    aliases: &[],
    summary: "The skill or one of its scripts calls for pandoc, playwright or libreoffice, and it \
              is not on `PATH`.",
    explanation: "The result depends on the machine, so the rule is a warning for the target \
                  `skillgate` or with `--select`, and otherwise off. It is silent once \
                  `compatibility` names the tool.",
    fix: Some("notes the tool in `compatibility` (unsafe)."),
    example: None,
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let noted = context.document.field_text("compatibility").unwrap_or_default().to_lowercase();
    let lower = context.text.to_ascii_lowercase();
    for (tool, words) in HOST_TOOLS.iter().filter(|(tool, _)| !noted.contains(tool)) {
        let in_skill = || Some((mention(context, &lower, words)?, "The skill".to_string()));
        let in_script =
            || Some((context.document.first_line(), code(&script_that_mentions(context, words)?)));
        let Some((span, who)) = in_skill().or_else(in_script) else { continue };
        if !context.workspace.has_program(tool) {
            out.add(
                span,
                format!(
                    "{who} calls for `{tool}`, which is not installed here, so its evals would fail"
                ),
            )
            .help("Install it, or name it in `compatibility`")
            .fix(|| note(context, tool));
        }
    }
}

fn mention(context: &Context, lower: &str, words: &[&str]) -> Option<Span> {
    let fields = ["description", "allowed-tools"]
        .into_iter()
        .filter_map(|key| Some(context.yaml().get(key)?.span));
    let mut parts = fields.chain([Span::new(context.document.body_start(), lower.len())]);
    parts.find_map(|part| {
        words
            .iter()
            .filter_map(|word| {
                Some(Span::sized(part.start + part.of(lower).find(word)?, word.len()))
            })
            .min()
    })
}

fn script_that_mentions(context: &Context, words: &[&str]) -> Option<String> {
    let skill = context.skill?;
    let scripts = skill.root.join("scripts");
    let is_script = |file: &&std::path::PathBuf| {
        paths::is_within(file, &scripts)
            && file.extension().is_some_and(|own| {
                SCRIPT_EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known))
            })
    };
    let found = context.skill_files().iter().filter(is_script).find(|file| {
        let text = &context.workspace.document(file).text;
        let start = text[..ColumnUnit::CodePoints.offset(text, SCRIPT_CHARACTERS_READ)]
            .to_ascii_lowercase();
        words.iter().any(|word| start.contains(word))
    });
    found.map(|file| paths::relative(&skill.root, file))
}

fn note(context: &Context, tool: &str) -> Option<Fix> {
    let edits = match context.yaml().entry("compatibility") {
        Some(entry) => {
            let extended = format!(
                "{}. Requires {tool}.",
                entry.value.string()?.trim_end().trim_end_matches('.')
            );
            (extended.chars().count() <= limits::COMPATIBILITY)
                .then(|| set_text(context, entry, &extended))?
        }
        None => {
            let frontmatter =
                context.document.frontmatter().filter(|frontmatter| frontmatter.close.is_some())?;
            let first =
                context.yaml().root.as_ref().filter(|root| !root.is_flow())?.entries().first()?;
            let indent = " ".repeat(line_at(context.text, first.key_span.start).indent());
            vec![Edit::insert(
                frontmatter.yaml.end,
                format!("{indent}compatibility: Requires {tool}.{}", line_ending(context.text)),
            )]
        }
    };
    Some(Fix {
        is_exclusive: true,
        ..Fix::new(Applicability::Unsafe, format!("Note `{tool}` in `compatibility`"), edits)
    })
}
