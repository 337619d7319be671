use crate::lint::rules::prelude::*;
use crate::spec::fields::field;
use crate::syntax::yaml::{Entry, Node, scalar};

pub static RULE: Rule = Rule {
    name: "truncated-value",
    level: Level::Warning,
    aliases: &[],
    summary: "An unquoted value has ` #` in it, so YAML drops the rest as a comment.",
    explanation: "Every client then sees only the start. A comment with a space after its `#` is \
                  taken to be meant. A first word that starts with `!` or `&` is dropped too.",
    fix: Some("quotes the value with its tail (unsafe)."),
    example: Example::fields(
        "description: Reads table #12 of the almanac",
        "description: \"Reads table #12 of the almanac\"",
    ),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let yaml = context.yaml();
    for entry in yaml.entries().iter().filter(|entry| field(&entry.key).is_some()) {
        let Some(head) = yaml.accidental_property(context.text, entry) else { continue };
        let word = head.of(context.text);
        let what = if word.starts_with('!') { "a tag" } else { "an anchor" };
        out.add(head, format!("YAML reads {} as {what} and drops it from the value", code(word)))
            .help("Put the whole value in quotes")
            .cause(Cause::Comment)
            .fix(|| {
                let whole = scalar::quote(&format!("{word} {}", entry.value.scalar()?.text));
                Some(Fix::unsafe_edit(
                    "Quote the value",
                    Edit::replace(Span::new(head.start, entry.value.span.end), whole),
                ))
            });
    }
    let maps = yaml
        .root
        .iter()
        .flat_map(Node::descendants)
        .filter(|node| !node.is_flow() && !node.is_alias());
    for entry in maps.flat_map(Node::entries) {
        // With nothing before the `#`, a required field is missing, which `missing-field` reports.
        let is_missing =
            entry.value.is_null() && field(&entry.key).is_some_and(|field| field.required);
        if let Some(tail) = yaml.accidental_comment(context.text, entry).filter(|_| !is_missing) {
            let message = format!(
                "The value has no quotes, so {} is not part of it",
                code(tail.of(context.text))
            );
            out.add(tail, message)
                .help("Put the whole value in quotes")
                .cause(Cause::Comment)
                .fix(|| quote_with_tail(context, entry));
        }
    }
}

pub fn quote_with_tail(context: &Context, entry: &Entry) -> Option<Fix> {
    let (text, value) = (context.text, entry.value.span);
    let tail = context.yaml().accidental_comment(text, entry)?;
    let whole = format!("{}{}", entry.value.scalar()?.text, &text[value.end..tail.end]);
    let span = Span::new(if value.is_empty() { tail.start } else { value.start }, tail.end);
    Some(Fix::unsafe_edit(
        "Quote the value",
        Edit::replace(span, scalar::quote(whole.trim_start())),
    ))
}
