use crate::lint::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "fence-whitespace",
    level: Level::Warning,
    aliases: &[],
    summary: "A `---` line has spaces or tabs after it.",
    explanation: "Some clients then do not take it for a fence, and skip the skill.",
    fix: Some("removes them."),
    example: Example::skill(
        "--- \nname: tides\ndescription: Reads tide tables.\n---\n# Tides\n",
        super::GOOD,
    ),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let fences = context
        .document
        .frontmatter()
        .into_iter()
        .flat_map(|frontmatter| [Some(frontmatter.open), frontmatter.close])
        .flatten();
    for fence in fences.filter(|fence| fence.len() > 3) {
        let blanks = Span::new(fence.start + 3, fence.end);
        out.add(blanks, "There is white space after this `---`")
            .help("Remove the white space")
            .cause(Cause::FenceSpace)
            .fix(|| Some(Fix::safe_edit("Remove the white space", Edit::delete(blanks))));
    }
}
