use crate::lint::example::Sample;
use crate::lint::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "unreachable-skill",
    level: Level::Warning,
    aliases: &[],
    summary: "Neither the model nor a person can start the skill.",
    explanation: "`disable-model-invocation: true` leaves the skill to people, and \
                  `user-invocable: false` leaves it to the model. Together they switch it off.",
    fix: None,
    example: Some(Example {
        bad: Sample::Fields("disable-model-invocation: true\nuser-invocable: false"),
        good: Sample::Fields("disable-model-invocation: true"),
        other_files: &[super::TARGET_CLAUDE_CODE],
    }),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let set_to = |key, value| {
        super::field_in_use(context, key).filter(|entry| entry.value.lenient_bool() == Some(value))
    };
    let guards = set_to("disable-model-invocation", true).zip(set_to("user-invocable", false));
    if let Some((for_model, for_people)) = guards {
        let message = "Nobody can start this skill: `user-invocable: false` stops people, and \
                       `disable-model-invocation: true` stops the model";
        out.add(for_people.span(), message).help("Remove one of the two").related(
            &context.document.path,
            for_model.span(),
            "The other field",
        );
    }
}
