//! All skills, client by client, in a screen or two.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use clap::builder::styling::{AnsiColor, Style};

use crate::cli::output::{BOLD, wrapped};
use crate::compat::discovery::listing::ListingUsage;
use crate::compat::discovery::{Availability, ClientReport, Machine};
use crate::text::words::{count, join_truncated, printable, shorten, thousands};

const BAR_WIDTH: usize = 24;
const MAX_REASONS_IN_ALL: usize = 18;
const MIN_REASONS_PER_CLIENT: usize = 2;
const MAX_NAME_CHARACTERS: usize = 64;

/// `skills_here` is the number of skills in the project, wherever they lie.
pub fn render(machine: &Machine, reports: &[ClientReport], skills_here: usize) -> String {
    if reports.is_empty() {
        let text = format!(
            "No client has a folder in this project or in the home folder. The project has {}. \
             `skill-lsp doctor --target CLIENT` shows where a client looks.",
            count(skills_here, "skill")
        );
        return wrapped("", &text);
    }
    let max = (MAX_REASONS_IN_ALL / reports.len()).max(MIN_REASONS_PER_CLIENT);
    let mut text = String::new();
    for report in reports {
        text += &of_client(machine, report, max);
        text.push('\n');
    }
    text + &wrapped(
        "",
        "`skill-lsp doctor NAME` tells what to do about one skill. Installed plugins are not covered.",
    )
}

fn of_client(machine: &Machine, report: &ClientReport, max_reasons: usize) -> String {
    let mut counts = Vec::new();
    for state in Availability::ALL {
        if state == Availability::Offered || report.count(state) > 0 {
            counts.push(format!("{} {}", thousands(report.count(state)), state.name()));
        }
    }
    if report.roots.is_empty() {
        return format!("{}\n{}", heading(report), notes(report));
    }
    let mut text = wrapped(&format!("{}: ", heading(report)), &counts.join(", "));
    let roots = report.roots.iter().filter(|root| !root.holds_commands() || root.exists);
    let has_any = roots.clone().any(|root| root.exists);
    let shown: Vec<String> =
        roots.filter(|root| root.exists || !has_any).map(|root| machine.show(&root.path)).collect();
    text += &labelled(if has_any { "reads" } else { "would read" }, &shown.join(", "));
    if let Some(usage) = report.listing.as_ref().filter(|_| report.count(Availability::Offered) > 0)
    {
        text += &budget(usage);
    }
    text + &reasons(report, max_reasons) + &notes(report)
}

fn budget(usage: &ListingUsage) -> String {
    let filled = (usage.size * BAR_WIDTH).div_ceil(usage.budget).min(BAR_WIDTH);
    let style = style_of(Availability::Offered, usage.size > usage.budget);
    let mut text = format!(
        "  {:<11} {style}{}{style:#}{} {} of {} characters allowed\n",
        "skill list",
        "█".repeat(filled),
        "░".repeat(BAR_WIDTH - filled),
        thousands(usage.size),
        thousands(usage.budget),
    );
    let sentences = usage.sentences();
    if !sentences.is_empty() {
        text += &labelled("", &(sentences.join(". ") + "."));
    }
    text
}

fn reasons(report: &ClientReport, max: usize) -> String {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for skill in report.skills.iter().filter(|skill| !skill.reason.is_empty()) {
        let reason = skill.group_reason.as_ref().unwrap_or(&skill.reason);
        groups.entry((skill.state, skill.is_over_budget, reason)).or_default().push(skill);
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    // What the author asked for comes last.
    groups.sort_by_key(|((state, is_over_budget, _), skills)| {
        (
            !is_over_budget,
            skills[0].remedy.is_none(),
            *state == Availability::Manual,
            *state,
            Reverse(skills.len()),
        )
    });
    let mut text = String::new();
    for ((state, is_over_budget, reason), skills) in groups.iter().take(max) {
        let names: Vec<_> =
            skills.iter().map(|skill| shorten(&skill.name, MAX_NAME_CHARACTERS)).collect();
        let reason = if let [only] = skills[..] { &only.reason } else { *reason };
        let label = skills[0].label();
        let style = style_of(*state, *is_over_budget);
        let names = join_truncated(&names.iter().map(AsRef::as_ref).collect::<Vec<_>>());
        text += &wrapped(
            &format!("  {style}{label:<11}{style:#} "),
            &printable(&format!(
                "{names}{} {reason}.",
                if skills.len() == 1 { "." } else { ". For each:" }
            )),
        );
    }
    let rest: usize = groups.iter().skip(max).map(|(_, skills)| skills.len()).sum();
    if rest > 0 {
        let flag = if max == MAX_REASONS_IN_ALL {
            "--json".into()
        } else {
            format!("--target {}", report.client.id)
        };
        text += &labelled("", &format!("`{flag}` has the reasons for {} more.", thousands(rest)));
    }
    text
}

pub fn heading(report: &ClientReport) -> String {
    format!("{BOLD}{}{BOLD:#} ({})", report.client.title, report.client.id)
}

/// Files that could not be read, and conditions that cannot be checked.
pub fn notes(report: &ClientReport) -> String {
    let mut text: String =
        report.problems.iter().map(|problem| labelled("problem", &format!("{problem}."))).collect();
    if report.roots.is_empty() {
        text += &labelled(
            "note",
            "It looks in no folder. `skill-lsp compat` tells whether it takes a skill.",
        );
    } else if let Some(caveat) = report.client.discovery.caveat {
        text += &labelled("note", caveat);
    }
    text
}

pub fn labelled(label: &str, text: &str) -> String {
    wrapped(&format!("  {label:<11} "), &printable(text))
}

pub fn style_of(state: Availability, is_over_budget: bool) -> Style {
    match state {
        Availability::Offered if !is_over_budget => AnsiColor::Green.on_default(),
        Availability::Rejected => AnsiColor::BrightRed.on_default().bold(),
        Availability::Manual | Availability::Unknown => Style::new(),
        _ => AnsiColor::Yellow.on_default(),
    }
}
