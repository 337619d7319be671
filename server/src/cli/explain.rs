//! `skill-lsp rule`.

use serde_json::{Value, json};

use super::args::{GlobalArgs, OutputFormat, RuleArgs};
use super::output::{self, BOLD};
use super::{Result, Status};
use crate::lint::{Rule, manual, rules};
use crate::text::words::{code, did_you_mean};

pub fn run(global: &GlobalArgs, args: &RuleArgs) -> Result<Status> {
    let chosen: Vec<&Rule> = args
        .name
        .as_deref()
        .map_or_else(|| rules::ALL.to_vec(), |name| rules::named(name).collect());
    match &args.name {
        Some(name) if chosen.is_empty() => {
            return Err(format!(
                "there is no rule {}{}",
                code(name),
                did_you_mean(rules::nearest_name(name))
            ));
        }
        _ if global.json || args.format == OutputFormat::Json => {
            output::print_json(
                &json!({ "schemaVersion": 1, "rules": chosen.into_iter().map(as_json).collect::<Value>() }),
            )?;
        }
        Some(_) => {
            output::print_exact(&chosen.into_iter().map(explain).collect::<Vec<_>>().join("\n"))?
        }
        None => output::print_styled(&chosen.into_iter().map(row).collect::<String>())?,
    }
    Ok(Status::Passed)
}

fn explain(rule: &Rule) -> String {
    let wrap = |paragraph: &str| {
        if paragraph.contains('\n') {
            format!("{paragraph}\n")
        } else {
            output::wrapped("", paragraph)
        }
    };
    manual::explain(rule).trim_end().split("\n\n").map(wrap).collect::<Vec<_>>().join("\n")
}

fn row(rule: &Rule) -> String {
    let style = output::style_of(rule.level);
    output::wrapped(
        &format!("{BOLD}{:<24}{BOLD:#} {style}{:<8}{style:#}", rule.name, rule.level.name()),
        rule.summary,
    )
}

fn as_json(rule: &Rule) -> Value {
    json!({
        "name": rule.name,
        "severity": rule.level.name(),
        "aliases": rule.aliases,
        "summary": rule.summary,
        "explanation": rule.explanation,
        "fix": rule.fix,
    })
}
