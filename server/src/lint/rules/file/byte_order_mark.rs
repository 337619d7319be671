use crate::lint::rules::prelude::*;
use crate::syntax::frontmatter::BYTE_ORDER_MARK;

pub static RULE: Rule = Rule {
    name: "byte-order-mark",
    level: Level::Warning,
    aliases: &[],
    summary: "The file starts with a byte order mark.",
    explanation: "Some clients then miss the opening `---` and skip the skill. Most editors hide \
                  the mark, so the saved file is looked at too.",
    fix: Some("removes it. Where the editor hides it, use `skill-lsp check --fix`."),
    example: Example::skill(
        "\u{feff}---\nname: tides\ndescription: Reads tide tables.\n---\n",
        "---\nname: tides\ndescription: Reads tide tables.\n---\n",
    ),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let first_line = Span::new(0, context.document.first_line().end);
    if context.document.has_byte_order_mark() {
        let remove = Edit::delete(Span::whole(BYTE_ORDER_MARK));
        out.add(first_line, "The file starts with an invisible byte order mark (BOM)")
            .help("Save the file as UTF-8 without a BOM")
            .cause(Cause::ByteOrderMark)
            .fix(|| Some(Fix::safe_edit("Remove the byte order mark", remove)));
    } else if context.workspace.stored(&context.file.document).has_byte_order_mark() {
        out.add(first_line, "The saved file starts with an invisible byte order mark (BOM)")
            .help("Save the file as UTF-8 without a BOM")
            .cause(Cause::ByteOrderMark);
    }
}
