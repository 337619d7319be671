//! The table of skills by client, in 80 columns, with the reasons beneath.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use clap::builder::styling::{AnsiColor, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::Report;
use crate::cli::output::{BOLD, WIDTH, wrapped};
use crate::compat::{self, Assessment, Verdict};
use crate::config::Level;
use crate::text::words::{count, printable};

const ROWS_BETWEEN_HEADERS: usize = 60;
const VERDICTS: [Verdict; 4] =
    [Verdict::Loads, Verdict::Degraded, Verdict::Rejected, Verdict::Unknown];

pub struct AssessedSkill {
    pub path: String,
    pub clients: Vec<Assessment>,
}

pub fn render(skills: &[AssessedSkill], report: &Report) -> String {
    let mut text = match skills {
        [] => return "No skills found.\n".into(),
        [skill] => one_skill(skill),
        _ => table(skills) + &legend() + &shared_reasons(skills),
    };
    if let errors @ 1.. = report.count(Level::Error) {
        text += &format!("\n{}; `skill-lsp check` shows where.\n", count(errors, "error"));
    }
    text
}

fn one_skill(skill: &AssessedSkill) -> String {
    let mut text = format!(
        "{BOLD}{}{BOLD:#}\n{}\n\n",
        printable(&skill.path),
        compat::headline(&skill.clients)
    );
    for assessment in &skill.clients {
        let (symbol, style) = symbol_and_style(assessment.verdict);
        text += &format!(
            "  {:<12} {style}{symbol} {}{style:#}\n",
            assessment.client.label,
            assessment.verdict.label()
        );
    }
    for group in compat::grouped_reasons(&skill.clients) {
        text += &format!("\n{}", reason(group.verdict, &group.reason, &group.clients));
    }
    text
}

fn table(skills: &[AssessedSkill]) -> String {
    let widest = skills.iter().map(|skill| label(skill).width()).max().unwrap_or(0);
    let columns = &skills[0].clients;
    let heading = |(index, column): (usize, &Assessment)| {
        format!("{} {}", " │".repeat(index), column.client.label)
    };
    let headings: Vec<String> = columns.iter().enumerate().map(heading).collect();
    let width =
        widest.min(WIDTH - headings.iter().map(|heading| heading.width()).max().unwrap_or(0));
    let header: String =
        headings.iter().map(|heading| format!("{:width$}{heading}\n", "")).collect();
    let row = |skill: &AssessedSkill| {
        let cells = skill
            .clients
            .iter()
            .map(|assessment| symbol_and_style(assessment.verdict))
            .map(|(symbol, style)| format!(" {style}{symbol}{style:#}"));
        format!("{}{}\n", fitted(&label(skill), width), cells.collect::<String>())
    };
    let page =
        |rows: &[AssessedSkill]| format!("{header}{}\n", rows.iter().map(row).collect::<String>());
    skills.chunks(ROWS_BETWEEN_HEADERS).map(page).collect()
}

fn legend() -> String {
    let symbols =
        VERDICTS.map(|verdict| format!("{} {}", symbol_and_style(verdict).0, verdict.label()));
    wrapped("", &symbols.join("   "))
}

/// Each reason once, with the skills that it applies to.
fn shared_reasons(skills: &[AssessedSkill]) -> String {
    let mut groups: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for skill in skills {
        for group in compat::grouped_reasons(&skill.clients) {
            groups
                .entry((Reverse(group.verdict), group.reason, group.clients))
                .or_default()
                .push(label(skill));
        }
    }
    let shown = groups.into_iter().map(|((verdict, text, clients), labels)| {
        let which =
            if labels.len() == skills.len() { "every skill".into() } else { labels.join(", ") };
        format!("\n{}{}", reason(verdict.0, &text, &clients), wrapped("    Skills: ", &which))
    });
    shown.collect()
}

fn reason(verdict: Verdict, text: &str, clients: &[&str]) -> String {
    let (symbol, style) = symbol_and_style(verdict);
    wrapped(&format!("{style}{symbol}{style:#} "), &printable(text))
        + &wrapped(&format!("    {}: ", verdict.heading()), &clients.join(", "))
}

/// The skill's folder.
fn label(skill: &AssessedSkill) -> String {
    printable(skill.path.rsplit_once('/').map_or(".", |(folder, _)| folder)).into()
}

/// Pads `text` to `width` columns, or keeps its end, which tells skills apart.
fn fitted(text: &str, width: usize) -> String {
    let mut used = 0;
    let start = text.char_indices().rev().take_while(|(_, character)| {
        used += character.width().unwrap_or(0);
        used < width
    });
    let cut = if text.width() <= width {
        text.into()
    } else {
        format!("…{}", &text[start.last().map_or(text.len(), |(at, _)| at)..])
    };
    format!("{cut}{}", " ".repeat(width.saturating_sub(cut.width())))
}

fn symbol_and_style(verdict: Verdict) -> (char, Style) {
    match verdict {
        Verdict::Loads => ('✓', AnsiColor::Green.on_default()),
        Verdict::Degraded => ('~', AnsiColor::Yellow.on_default()),
        Verdict::Rejected => ('✗', AnsiColor::BrightRed.on_default().bold()),
        Verdict::Unknown => ('?', Style::new()),
    }
}
