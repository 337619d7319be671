use crate::lint::rules::prelude::*;
use crate::spec::fields::FIELDS;
use crate::syntax::yaml::SourceMap;
use crate::text::ColumnUnit;
use crate::text::words::thousands;

pub static RULE: Rule = Rule {
    name: "field-length",
    level: Level::Error,
    aliases: &["skill-name", "skill-description", "skill-optional-fields"],
    summary: "`name`, `description` or `compatibility` is blank or too long.",
    explanation: "The limits are 64, 1,024 and 500 characters, counted in code points, and in \
                  strict mode also in UTF-16 units. Only the excess is marked.",
    fix: Some("for `name`, uses the folder's name (unsafe)."),
    example: Example::fields("compatibility: \"\"", "compatibility: Needs Python 3"),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    for field in &*FIELDS {
        let key = field.name.as_str();
        let Some((limit, entry)) = field.limit.zip(context.yaml().entry(key)) else { continue };
        let empty_optional = (entry.value.is_null() && !field.required).then_some("");
        let Some(text) = entry.value.string().or(empty_optional) else { continue };
        let text = if key == "name" { text.trim_end() } else { text };
        let exceeded_in = [ColumnUnit::CodePoints, ColumnUnit::Utf16]
            .into_iter()
            .find(|unit| unit.count(text) > limit);
        let (span, message, cause) = match exceeded_in {
            _ if text.trim().is_empty() => {
                (entry.report_span(), format!("`{key}` is blank"), Cause::Missing(key))
            }
            Some(unit) => {
                let excess = Span::new(unit.offset(text, limit), text.len());
                let (length, label) = (thousands(unit.count(text)), unit.label());
                (
                    SourceMap::new(context.text, &entry.value).span(excess),
                    format!(
                        "`{key}` has {length} {label}, and the specification allows {}",
                        thousands(limit)
                    ),
                    Cause::Length(key),
                )
            }
            None => continue,
        };
        let aliases: &[&str] = match key {
            "name" => &["skill-name"],
            "description" => &["skill-description"],
            _ => &["skill-optional-fields"],
        };
        out.add(span, message)
            .help(if matches!(cause, Cause::Length(_)) {
                "Shorten the value"
            } else {
                "Give the field a value"
            })
            .aliases(aliases)
            .cause(cause)
            .strict_only_if(exceeded_in == Some(ColumnUnit::Utf16))
            .fix(|| super::use_folder_name(context, entry).filter(|_| key == "name"));
    }
}
