//! What becomes of one skill in each client, and what to do about it.

use super::overview::{heading, labelled, notes, style_of};
use super::remedy::advise;
use crate::cli::output::{BOLD, wrapped};
use crate::compat::discovery::{Availability, ClientReport, Machine, Remedy};
use crate::text::words::code;
use crate::text::words::{join, printable};

pub fn render(machine: &Machine, reports: &[ClientReport]) -> String {
    let mut text = String::new();
    // Each piece of advice once, with the clients that it is for.
    let mut steps: Vec<(String, Option<String>, Vec<&str>)> = Vec::new();
    // After a move, the advice for the other clients would be out of date.
    let all = reports.iter().flat_map(|report| &report.skills);
    let first_move = all
        .filter_map(|skill| skill.remedy.as_ref())
        .find(|remedy| matches!(remedy, Remedy::Move { .. }));
    let mut has_more = false;
    for report in reports {
        text += &format!("{}\n", heading(report));
        if report.skills.is_empty() && !report.roots.is_empty() {
            text += &labelled("not installed", "Only another client's plugin has it.");
        }
        let mut has_unseen = false;
        for skill in &report.skills {
            let label = skill.label();
            let style = style_of(skill.state, skill.is_over_budget);
            text += &format!(
                "  {style}{label:<13}{style:#} {}\n",
                printable(&machine.show(&skill.file))
            );
            if let Some(plugin) = &skill.plugin {
                text += &labelled(
                    "",
                    &format!(
                        "It comes from the plugin {}, as {}.",
                        plugin.describe(),
                        code(&skill.name)
                    ),
                );
            }
            if !skill.reason.is_empty() {
                text += &labelled("", &format!("{}.", skill.reason));
            }
            if first_move.is_some() && skill.remedy.as_ref() != first_move {
                has_more |= skill.remedy.is_some();
                continue;
            }
            // The client needs only one of several unseen copies, so advise on the first.
            if skill.state == Availability::Unseen && std::mem::replace(&mut has_unseen, true) {
                continue;
            }
            let Some(advice) = advise(machine, report.client, skill) else { continue };
            match steps.iter_mut().find(|(sentence, command, _)| {
                *sentence == advice.sentence && *command == advice.command
            }) {
                Some((.., clients)) if clients.contains(&report.client.label) => {}
                Some((.., clients)) => clients.push(report.client.label),
                None => steps.push((advice.sentence, advice.command, vec![report.client.label])),
            }
        }
        text += &notes(report);
        text.push('\n');
    }
    if reports.iter().all(|report| report.skills.is_empty()) {
        return text;
    }
    if steps.is_empty() {
        return text
            + &wrapped(
                "",
                "Nothing here keeps it from the model. If a running client does not list it, restart the client. If the model does not choose it, say in `description` when to use it.",
            );
    }
    text += &format!("{BOLD}What to do{BOLD:#}\n");
    for (sentence, command, clients) in steps {
        let end = if command.is_some() { ':' } else { '.' };
        text += &wrapped(
            "  ",
            &format!("{} (for {}){end}", printable(&sentence), join(clients, "and")),
        );
        if let Some(command) = command {
            text += &format!("    {}\n", printable(&command));
        }
    }
    if has_more {
        text += "  Then run `doctor` again for the rest.\n";
    }
    text
}
