//! The size of a client's list of skills against its budget, and what is cut to fit.

use super::client_scan::Candidate;
use super::machine::Machine;
use super::roots::ResolvedRoot;
use super::settings::EffectiveSettings;
use super::status::{Availability, Remedy};
use crate::spec::limits;
use crate::spec::listing::{ListingRules, Truncation};
use crate::text::paths;
use crate::text::words::{join, shorten, thousands};

const MAX_LARGEST_SHOWN: usize = 3;

/// Sizes are characters.
pub struct ListingUsage {
    /// Before anything is cut, with what the client itself puts there.
    pub size: usize,
    pub budget: usize,
    built_in: usize,
    /// The skills that lose their description or are dropped from the list.
    pub undescribed: Vec<String>,
    /// The longest descriptions.
    largest: Vec<(String, usize)>,
    notes: Vec<String>,
}

struct ListingEntry {
    /// An index into the candidates.
    index: usize,
    size_without_description: usize,
    description: usize,
}

#[derive(Default)]
struct Fit {
    undescribed: Vec<usize>,
    dropped: Vec<usize>,
    shortened_to: Option<usize>,
}

pub fn fit(
    machine: &Machine,
    settings: &EffectiveSettings,
    roots: &[ResolvedRoot],
    candidates: &mut [Candidate],
) -> Option<ListingUsage> {
    let rules = settings.client.discovery.listing.as_ref()?;
    let has_descriptions = rules.names_only_unless.is_none_or(|key| settings.get(key) == false);
    let mut entries = Vec::new();
    for (index, skill) in candidates
        .iter()
        .enumerate()
        .filter(|(_, skill)| skill.status.state == Availability::Offered)
    {
        let file = &skill.status.file;
        let size_without_description = rules
            .entry
            .replace("{path}", &file.to_string_lossy())
            .replace("{path in root}", &paths::relative(&roots[skill.root].path, file))
            .replace("{name}", &skill.label);
        let description = if has_descriptions { length(rules, &skill.description) } else { 0 };
        entries.push(ListingEntry {
            index,
            size_without_description: size_without_description.chars().count(),
            description,
        });
    }
    for entry in &entries {
        candidates[entry.index].listed_size = entry.size(rules, usize::MAX);
    }
    if rules.max_listed.is_some() {
        entries.sort_by_key(|entry| &candidates[entry.index].status.name);
    }
    let chosen = chosen_budget(machine, settings, rules);
    let budget = chosen.unwrap_or(rules.budget);
    let max = rules.max_listed.map_or(usize::MAX, |count| settings.count(count));
    let fit = Fit::of(rules, &entries, budget, max);

    let mut usage = ListingUsage {
        size: rules.built_in
            + entries.iter().map(|entry| entry.size(rules, usize::MAX)).sum::<usize>(),
        budget,
        built_in: rules.built_in,
        undescribed: Vec::new(),
        largest: Vec::new(),
        notes: Vec::new(),
    };
    if !has_descriptions {
        usage
            .notes
            .push("By default this client lists only names and paths, and no descriptions".into());
    }
    if let Some(length) = fit.shortened_to {
        usage.notes.push(format!("Descriptions are cut to about {} characters", thousands(length)));
    }
    if let Some((model, budget)) = rules.small_model.filter(|_| chosen.is_none())
        && let lost @ 1.. = Fit::of(rules, &entries, budget, max).undescribed.len()
    {
        let described = entries.iter().filter(|entry| entry.description > 0).count() - lost;
        usage.notes.push(format!(
            "On {model} the list may have only {} characters, which leaves descriptions for {described} of the skills",
            thousands(budget)
        ));
    }
    for (indexes, loss) in
        [(fit.undescribed, "sees only its name"), (fit.dropped, "is not told of it")]
    {
        for index in indexes {
            let skill = &mut candidates[index].status;
            skill.set(
                Availability::Offered,
                format!("The client's list of skills is too long, so the model {loss}"),
                remedy(rules),
            );
            skill.is_over_budget = true;
            usage.undescribed.push(skill.name.clone());
        }
    }
    entries.sort_by_key(|entry| std::cmp::Reverse(entry.description));
    for entry in entries.iter().take(MAX_LARGEST_SHOWN).filter(|entry| entry.description > 0) {
        usage.largest.push((candidates[entry.index].status.name.clone(), entry.description));
    }
    Some(usage)
}

fn length(rules: &ListingRules, text: &str) -> usize {
    let escaped = |character| match character {
        '<' | '>' if rules.is_xml => 4,
        '&' if rules.is_xml => 5,
        '"' | '\'' if rules.is_xml => 6,
        _ => 1,
    };
    text.chars().map(escaped).sum()
}

fn chosen_budget(
    machine: &Machine,
    settings: &EffectiveSettings,
    rules: &ListingRules,
) -> Option<usize> {
    let by_variable =
        rules.variable.and_then(|name| machine.variables.get(name)?.trim().parse().ok());
    let by_setting = rules
        .setting
        .and_then(|(key, unit)| Some((settings.get(key).as_f64()? * unit).round() as usize));
    by_variable.or(by_setting).filter(|budget| *budget > 0)
}

fn remedy(rules: &ListingRules) -> Remedy {
    let settings = rules
        .setting
        .map(|(key, _)| key)
        .into_iter()
        .chain(rules.max_listed.map(|count| count.setting));
    let options: Vec<String> =
        settings.chain(rules.variable).map(|name| format!("`{name}`")).collect();
    let raise = if options.is_empty() {
        String::new()
    } else {
        format!(", or raise {}", join(options, "or"))
    };
    Remedy::Advice(format!(
        "Shorten the largest descriptions, or turn off skills that you do not use{raise}"
    ))
}

impl ListingUsage {
    /// Notes about the listing, as sentences without full stops.
    pub fn sentences(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        if !self.largest.is_empty() {
            let largest = self.largest.iter().map(|(name, size)| {
                format!("{} ({})", shorten(name, limits::NAME), thousands(*size))
            });
            sentences.push(format!(
                "The longest descriptions, in characters: {}",
                largest.collect::<Vec<_>>().join(", ")
            ));
        }
        if self.built_in * 10 > self.budget {
            sentences.push(format!(
                "The client's own entries take about {} characters",
                thousands(self.built_in)
            ));
        }
        sentences.extend(self.notes.clone());
        sentences
    }
}

impl ListingEntry {
    fn size(&self, rules: &ListingRules, longest: usize) -> usize {
        match self.description.min(longest) {
            0 => self.size_without_description,
            description => {
                self.size_without_description + rules.description_markup.len() + description
            }
        }
    }
}

impl Fit {
    fn of(rules: &ListingRules, entries: &[ListingEntry], budget: usize, max: usize) -> Self {
        let (listed, over_count) = entries.split_at(max.min(entries.len()));
        let mut fit = Self {
            dropped: over_count.iter().map(|entry| entry.index).collect(),
            ..Self::default()
        };
        let available = budget.saturating_sub(rules.built_in);
        let size_at =
            |longest| listed.iter().map(|entry| entry.size(rules, longest)).sum::<usize>();
        if size_at(usize::MAX) <= available {
            return fit;
        }
        if let Truncation::Evenly(longest) = rules.truncation {
            let lengths: Vec<usize> = (1..=longest).collect();
            fit.shortened_to =
                Some(lengths.partition_point(|length| size_at(*length) <= available))
                    .filter(|length| *length > 0);
        }
        if fit.shortened_to.is_some() {
            return fit;
        }
        let mut used = if rules.truncation == Truncation::Descriptions { size_at(0) } else { 0 };
        for entry in listed {
            let whole = entry.size(rules, usize::MAX);
            match rules.truncation {
                Truncation::Descriptions
                    if used + whole - entry.size_without_description <= available =>
                {
                    used += whole - entry.size_without_description;
                    continue;
                }
                Truncation::Descriptions => {}
                Truncation::LaterEntries => {
                    used += whole;
                    if used <= available {
                        continue;
                    }
                }
                Truncation::Evenly(_) => {
                    used += entry.size_without_description;
                    if used > available {
                        fit.dropped.push(entry.index);
                        continue;
                    }
                }
            }
            if entry.description > 0 {
                fit.undescribed.push(entry.index);
            }
        }
        fit
    }
}
