use memchr::memmem;

use crate::lint::rules::prelude::*;
use crate::syntax::markdown::RegionKind;
use crate::text::lines::{line_at, lines_in};

pub static RULE: Rule = Rule {
    name: "conflict-marker",
    level: Level::Warning,
    aliases: &[],
    summary: "A merge conflict was left in the file.",
    explanation: "The agent reads both versions. Markers in a code block are taken for an example.",
    fix: None,
    example: Example::body(
        "<<<<<<< HEAD\nLand at noon.\n=======\nLand at dusk.\n>>>>>>> tides",
        "Land at dusk.",
        &[],
    ),
    scope: Scope::File(&[Role::SkillFile, Role::Bundled], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    // In a skill's frontmatter, `yaml-syntax` reports the marker.
    let (text, mut searched) =
        (context.text, if context.is_skill_file() { context.document.body_start() } else { 0 });
    for start in memmem::find_iter(text.as_bytes(), "<<<<<<< ") {
        if start < searched
            || !matches!(text[..start].chars().next_back(), None | Some('\n' | '\r' | '\u{feff}'))
        {
            continue;
        }
        let region = context.document.markdown().region_at(start).map(|region| region.kind);
        if matches!(region, Some(RegionKind::ShellBlock | RegionKind::OtherBlock)) {
            continue;
        }
        let mut lines = lines_in(text, Span::new(start, text.len()));
        let has_middle = lines.any(|line| line.text.trim_end() == "=======");
        let Some(end) = lines.find(|line| has_middle && line.text.starts_with(">>>>>>> ")) else {
            return;
        };
        searched = end.next;
        out.add(
            line_at(text, start).span(),
            "This merge conflict is not resolved, so an agent reads both versions",
        )
        .help("Keep one, and delete the marker lines")
        .fails_strict()
        .related(&context.document.path, end.span(), "It ends here");
    }
}
