use crate::lint::rules::prelude::*;
use crate::spec::forma;
use crate::text::paths;
use crate::workspace::guideline;

pub static RULE: Rule = Rule {
    name: "guideline-duplicate-id",
    level: Level::Error,
    aliases: &["skills.duplicateId"],
    summary: "A guideline has the id of another guideline, of a skill in the workspace, or of a \
              built-in skill.",
    explanation: "`skill-lsp get` could not tell which is meant.",
    fix: None,
    example: super::example(
        "---\nskill:\n  id: tides\n  title: Mooring\n  description: How we moor.\n---\n\n## Agent \
         Skill\n\nUse two lines.\n",
    ),
    scope: Scope::File(&[Role::Guideline], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let (workspace, own) = (context.workspace, &context.document.path);
    let Some((node, id)) = guideline::block(context.document)
        .and_then(|block| block.get("id"))
        .zip(guideline::id(context.document))
    else {
        return;
    };
    if id == guideline::BUILT_IN_ID
        || (forma::BUILT_IN_IDS.contains(&id) && guideline::forma_file(workspace, own).is_some())
    {
        out.add(node.span, format!("The id {} belongs to a built-in skill", code(id)))
            .help("Choose another");
        return;
    }
    let root = workspace.root_of(own).unwrap_or(&context.settings.base);
    let mut guidelines = guideline::declared_around(workspace, context.settings, own).into_iter();
    let skills = workspace.skills().with_name(id).filter(|skill| {
        skill.id() == id && !skill.is_excluded && paths::is_within(&skill.file, root)
    });
    let other =
        guidelines.find(|path| path != own && guideline::id(&workspace.document(path)) == Some(id));
    if let Some(other) = other.or_else(|| skills.map(|skill| skill.file.clone()).min()) {
        out.add(
            node.span,
            format!(
                "The id {} is also used by {}, so `skill-lsp get` cannot tell which is meant",
                code(id),
                code(&paths::relative(root, &other))
            ),
        )
        .help("Choose another")
        .related(&other, Span::at(0), "Also used here");
    }
}
