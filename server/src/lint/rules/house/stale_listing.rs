use crate::lint::example::Sample;
use crate::lint::rules::body::unknown_skill::is_known;
use crate::lint::rules::prelude::*;
use crate::lint::rules::repository::broken_skill_link::leads_into_skills;
use crate::spec::fields::SKILL_FILE;
use crate::syntax::mentions::Mention;
use crate::syntax::name_lists;
use crate::text::paths;
use crate::text::words::did_you_mean;

pub static RULE: Rule = Rule {
    name: "stale-listing",
    level: Level::Error,
    aliases: &[],
    summary: "A Markdown file of `listed-in` lists a skill that is gone.",
    explanation: "That is a name that leads an item or a cell, in a list or a column that is \
                  mostly of skills. In a file of `listed-in`, `broken-skill-link` and `broken-manifest-path` \
                  also make an error of a path to a skill that is gone.",
    fix: Some("uses the name of the skill that was plainly meant (unsafe)."),
    example: Some(Example {
        bad: Sample::File("README.md", "## Skills\n\n- `tides`\n- `berths`\n"),
        good: Sample::File("README.md", "## Skills\n\n- `tides`\n"),
        other_files: &[(super::CONFIG, "listed-in = [\"README.md\"]\n")],
    }),
    scope: Scope::File(
        &[Role::Prose, Role::Instructions, Role::Bundled, Role::SkillFile, Role::Guideline],
        check,
    ),
};

fn check(context: &Context, out: &mut FindingSink) {
    let (text, document) = (context.text, context.document);
    if !context.settings.is_list_of_skills(&document.path) {
        return;
    }
    for list in name_lists::scan_with_plain_names(
        text,
        Span::new(document.body_start(), text.len()),
        document.markdown(),
    ) {
        let (known, mut gone): (Vec<&Mention>, Vec<_>) =
            list.names.iter().partition(|name| context.file.mentioned_skill(name).is_some());
        let is_titled =
            list.has_skill_title && !known.is_empty() && 3 * known.len() >= list.item_count;
        if !is_titled && !context.file.has_mostly_skills(&list) {
            continue;
        }
        gone.retain(|name| {
            name.plugin(text).is_none()
                && !labels_link_into_skills(context, name.name)
                && !is_known(context, name.name.of(text))
        });
        for name in gone.iter().map(|mention| mention.name) {
            let meant =
                context.workspace.skills().typo_match(name.of(text)).map(|skill| skill.id());
            let finding = out.add(
                name,
                format!(
                    "This list has {}, but there is no such skill{}",
                    code(name.of(text)),
                    did_you_mean(meant)
                ),
            );
            match meant {
                Some(meant) => finding.fix(|| {
                    Some(Fix::unsafe_edit(
                        format!("Change to {}", code(meant)),
                        Edit::replace(name, meant),
                    ))
                }),
                None => finding.help("Remove the entry, or correct the name"),
            };
        }
    }
}

/// Whether `name` is the label of a link into a skill. Such a label may be a short form of the
/// skill's name, and `broken-skill-link` judges the link.
fn labels_link_into_skills(context: &Context, name: Span) -> bool {
    let after = context.text[name.end..].trim_start_matches(['`', '*', '_']);
    let destination = after.strip_prefix("](").map(|rest| context.text.len() - rest.len());
    let link = destination.and_then(|start| {
        context.reference_in(Span::new(start, context.document.line_at(start).end))
    });
    link.is_some_and(|link| {
        let path = paths::join(context.document.folder(), &link.decoded(context.text));
        leads_into_skills(context, &path) || context.workspace.is_file(&path.join(SKILL_FILE))
    })
}
