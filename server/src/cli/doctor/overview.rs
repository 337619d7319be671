//! All skills, client by client, in a screen or two.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use clap::builder::styling::{AnsiColor, Style};

use super::remedy::advise;
use crate::cli::output::{BOLD, wrapped};
use crate::compat::discovery::listing::ListingUsage;
use crate::compat::discovery::{Availability, ClientReport, Machine};
use crate::compat::discovery::{PluginUsage, Remedy};
use crate::text::words::{count, join_truncated, printable, shorten, thousands};

const MAX_PLUGINS: usize = 5;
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
    text + &wrapped("", "`skill-lsp doctor NAME` tells what to do about one skill. ")
}

fn of_client(machine: &Machine, report: &ClientReport, max_reasons: usize) -> String {
    let mut by_label = BTreeMap::from([((Availability::Offered, Availability::Offered.name()), 0)]);
    for skill in &report.skills {
        let label = if skill.is_over_budget { skill.state.name() } else { skill.label() };
        *by_label.entry((skill.state, label)).or_default() += 1;
    }
    let counts: Vec<String> = by_label
        .into_iter()
        .map(|((_, label), total)| format!("{} {label}", thousands(total)))
        .collect();
    if report.roots.is_empty() {
        return format!("{}\n{}", heading(report), notes(report));
    }
    let mut text = wrapped(&format!("{}: ", heading(report)), &counts.join(", "));
    let roots = report
        .roots
        .iter()
        .filter(|root| root.plugin.is_none() && (!root.holds_commands() || root.exists));
    let has_any = roots.clone().any(|root| root.exists);
    let shown: Vec<String> =
        roots.filter(|root| root.exists || !has_any).map(|root| machine.show(&root.path)).collect();
    text += &labelled(if has_any { "reads" } else { "would read" }, &shown.join(", "));
    text += &plugins(report);
    if let Some(usage) = report.listing.as_ref().filter(|_| report.count(Availability::Offered) > 0)
    {
        text += &budget(usage);
    }
    text + &reasons(machine, report, max_reasons) + &notes(report)
}

/// Those that take the most room in the list come first.
fn plugins(report: &ClientReport) -> String {
    let mut usages: Vec<&PluginUsage> = report.plugins.iter().collect();
    usages.sort_by_key(|usage| (Reverse(usage.listed_size), Reverse(usage.offered)));
    let mut text = String::new();
    for (index, usage) in usages.iter().take(MAX_PLUGINS).enumerate() {
        text += &labelled(
            if index == 0 { "plugins" } else { "" },
            &format!("{}: {}", usage.plugin.describe(), usage.share()),
        );
    }
    if let rest @ 1.. = usages.len().saturating_sub(MAX_PLUGINS) {
        text += &labelled("", &format!("`--json` lists {} more.", thousands(rest)));
    }
    text
}

fn budget(usage: &ListingUsage) -> String {
    let filled = (usage.size * BAR_WIDTH).div_ceil(usage.budget).min(BAR_WIDTH);
    let style = style_of(Availability::Offered, usage.size > usage.budget);
    let mut text = format!(
        "  {:<13} {style}{}{style:#}{} {} of {} characters allowed\n",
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

fn reasons(machine: &Machine, report: &ClientReport, max: usize) -> String {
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
            &format!("  {style}{label:<13}{style:#} "),
            &printable(&format!(
                "{names}{} {reason}.",
                if skills.len() == 1 { "." } else { ". For each:" }
            )),
        );
        // One command may serve all skills of the group.
        let is_for_all =
            matches!(skills[0].remedy, Some(Remedy::LinkAll { .. } | Remedy::Plugin { .. }))
                && skills.iter().all(|skill| skill.remedy == skills[0].remedy);
        if let Some(advice) = advise(machine, report.client, skills[0]).filter(|_| is_for_all) {
            text += &labelled(
                "",
                &format!("{}{}", advice.sentence, if advice.command.is_some() { ':' } else { '.' }),
            );
            text.extend(
                advice.command.map(|command| format!("{:18}{}\n", "", printable(&command))),
            );
        }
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
    wrapped(&format!("  {label:<13} "), &printable(text))
}

pub fn style_of(state: Availability, is_over_budget: bool) -> Style {
    match state {
        Availability::Offered if !is_over_budget => AnsiColor::Green.on_default(),
        Availability::Rejected => AnsiColor::BrightRed.on_default().bold(),
        Availability::Manual | Availability::Unknown => Style::new(),
        _ => AnsiColor::Yellow.on_default(),
    }
}
