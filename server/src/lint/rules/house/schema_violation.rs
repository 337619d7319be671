use crate::document::house_schema::{Violation, ViolationKind};
use crate::document::shape_check::MismatchFix;
use crate::lint::example::Sample;
use crate::lint::rules::prelude::*;
use crate::lint::rules::workspace::invalid_config::describe_faulty_schema;
use crate::syntax::yaml::{Node, scalar};
use crate::text::lines::{line_at, line_ending};

pub static RULE: Rule = Rule {
    name: "schema-violation",
    level: Level::Error,
    aliases: &[],
    summary: "The frontmatter breaks the JSON Schema that `schema` names.",
    explanation: "Each violation is marked on its key or value. The fields that the schema declares \
                  are known, so no rule reports or moves them, unless a target refuses them.",
    fix: Some(
        "corrects a near miss of a key or a value, adds or removes quotes, or adds a missing \
         field with its `default` or `const` (unsafe). An editor also adds one without a value.",
    ),
    example: Some(Example {
        bad: Sample::Fields("sea: nroth"),
        good: Sample::Fields("sea: north"),
        other_files: &[
            (super::CONFIG, "schema = \"skill.schema.json\"\n"),
            (
                "skill.schema.json",
                "{ \"properties\": { \"sea\": { \"enum\": [\"north\", \"baltic\"] } } }\n",
            ),
        ],
    }),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let Some((loaded, name)) =
        context.settings.schema.as_deref().zip(context.settings.house.schema.as_deref())
    else {
        return;
    };
    let schema = match loaded {
        Ok(schema) if context.document.has_fields() => schema,
        Ok(_) => return,
        Err(cause) => {
            out.add_at_start(describe_faulty_schema(name, cause))
                .help("Until it is mended, this skill is not held to it")
                .topic("schema");
            return;
        }
    };
    for violation in schema.violations(context.document) {
        let Violation { span, message, kind, doc } = &violation;
        let mut finding = out.add(*span, format!("{message} (by {})", code(name)));
        let mut repair = None;
        match kind {
            ViolationKind::Missing(_, path) => finding = finding.topic(path.join(".")),
            ViolationKind::TooLong(path) => finding = finding.topic(path.clone()),
            ViolationKind::WrongType(own) | ViolationKind::Other(own) => repair = own.as_ref(),
        }
        let help = match repair {
            Some(MismatchFix::Use(meant)) => Some(format!("Did you mean {}?", code(meant))),
            _ => doc.and_then(super::as_help),
        };
        if let Some(help) = help {
            finding = finding.help(help);
        }
        finding.fix(|| match kind {
            ViolationKind::Missing(map, path) => add_field(context, *map, path),
            _ => Fix::from_mismatch_fix(repair?, *span),
        });
    }
}

/// Adds the field at the end of a block map. Without a value to give it, only an editor offers that.
fn add_field(context: &Context, map: Option<&Node>, path: &[String]) -> Option<Fix> {
    let (text, path) = (context.text, Vec::from_iter(path.iter().map(String::as_str)));
    let entries = map.filter(|map| !map.is_flow() && !map.is_alias())?.entries();
    let (first, last) =
        entries.first().zip(entries.last()).filter(|_| context.yaml().errors.is_empty())?;
    let indent = first.key_span.start - line_at(text, first.key_span.start).start;
    let default =
        context.settings.house_schema()?.key_at(&path).and_then(|key| key.default.as_deref());
    let written = format!("{}: {}", scalar::write(path.last()?), default.unwrap_or_default());
    let line = format!("{}{written}{}", " ".repeat(indent), line_ending(text));
    let edit = Edit::insert(line_at(text, last.span().trim_end(text).end).next, line);
    let fix = Fix::unsafe_edit(format!("Add {}", code(written.trim_end())), edit).exclusive();
    Some(if default.is_some() { fix } else { fix.manual() })
}
