//! The size of a client's list of skills against its budget, and what is cut to fit.

use super::roots::OpenRoot;
use super::settings::Settings;
use super::sight::Seen;
use super::{Machine, Remedy, State};
use crate::spec::limits;
use crate::spec::listing::{Cut, Listing};
use crate::text::paths;
use crate::text::words::{join, shorten, thousands};

const LARGEST_NAMED: usize = 3;

/// Sizes are characters.
pub struct Usage {
    /// Before anything is cut, with what the client itself puts there.
    pub size: usize,
    pub budget: usize,
    built_in: usize,
    /// The skills that lose their description or their place.
    pub undescribed: Vec<String>,
    /// The longest descriptions.
    largest: Vec<(String, usize)>,
    notes: Vec<String>,
}

struct Entry {
    /// In the skills that the client has seen.
    index: usize,
    bare: usize,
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
    settings: &Settings,
    roots: &[OpenRoot],
    seen: &mut [Seen],
) -> Option<Usage> {
    let rules = settings.client.place.listing.as_ref()?;
    let has_descriptions = rules.names_only_unless.is_none_or(|key| settings.get(key) == false);
    let mut entries = Vec::new();
    for (index, skill) in
        seen.iter().enumerate().filter(|(_, skill)| skill.sighting.state == State::Offered)
    {
        let file = &skill.sighting.file;
        let bare = rules
            .entry
            .replace("{path}", &file.to_string_lossy())
            .replace("{path in root}", &paths::relative(&roots[skill.root].path, file))
            .replace("{name}", &skill.label);
        let description = if has_descriptions { length(rules, &skill.description) } else { 0 };
        entries.push(Entry { index, bare: bare.chars().count(), description });
    }
    if rules.most_listed.is_some() {
        entries.sort_by_key(|entry| &seen[entry.index].sighting.name);
    }
    let chosen = chosen_budget(machine, settings, rules);
    let budget = chosen.unwrap_or(rules.budget);
    let most = rules.most_listed.map_or(usize::MAX, |count| settings.count(count));
    let fit = Fit::of(rules, &entries, budget, most);

    let mut usage = Usage {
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
        && let lost @ 1.. = Fit::of(rules, &entries, budget, most).undescribed.len()
    {
        let described = entries.iter().filter(|entry| entry.description > 0).count() - lost;
        usage.notes.push(format!(
            "On {model} the budget is {}, which describes {described} of them",
            thousands(budget)
        ));
    }
    for (indexes, loss) in
        [(fit.undescribed, "sees only its name"), (fit.dropped, "is not told of it")]
    {
        for index in indexes {
            let skill = &mut seen[index].sighting;
            skill.set(
                State::Offered,
                format!("The list is over its budget, so the model {loss}"),
                remedy(rules),
            );
            skill.is_over_budget = true;
            usage.undescribed.push(skill.name.clone());
        }
    }
    entries.sort_by_key(|entry| std::cmp::Reverse(entry.description));
    for entry in entries.iter().take(LARGEST_NAMED).filter(|entry| entry.description > 0) {
        usage.largest.push((seen[entry.index].sighting.name.clone(), entry.description));
    }
    Some(usage)
}

fn length(rules: &Listing, text: &str) -> usize {
    let escaped = |character| match character {
        '<' | '>' if rules.is_xml => 4,
        '&' if rules.is_xml => 5,
        '"' | '\'' if rules.is_xml => 6,
        _ => 1,
    };
    text.chars().map(escaped).sum()
}

fn chosen_budget(machine: &Machine, settings: &Settings, rules: &Listing) -> Option<usize> {
    let by_variable =
        rules.variable.and_then(|name| machine.variables.get(name)?.trim().parse().ok());
    let by_setting = rules
        .setting
        .and_then(|(key, unit)| Some((settings.get(key).as_f64()? * unit).round() as usize));
    by_variable.or(by_setting).filter(|budget| *budget > 0)
}

fn remedy(rules: &Listing) -> Remedy {
    let settings = rules
        .setting
        .map(|(key, _)| key)
        .into_iter()
        .chain(rules.most_listed.map(|count| count.setting));
    let levers: Vec<String> =
        settings.chain(rules.variable).map(|name| format!("`{name}`")).collect();
    let raise = if levers.is_empty() {
        String::new()
    } else {
        format!(", or raise {}", join(levers, "or"))
    };
    Remedy::Words(format!(
        "Shorten the largest descriptions, or turn off skills that you do not use{raise}"
    ))
}

impl Usage {
    /// What else is worth knowing, without the full stops.
    pub fn sentences(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        if !self.largest.is_empty() {
            let largest = self.largest.iter().map(|(name, size)| {
                format!("{} ({})", shorten(name, limits::NAME), thousands(*size))
            });
            sentences.push(format!("Largest: {}", largest.collect::<Vec<_>>().join(", ")));
        }
        if self.built_in * 10 > self.budget {
            sentences.push(format!("The client itself takes about {}", thousands(self.built_in)));
        }
        sentences.extend(self.notes.clone());
        sentences
    }
}

impl Entry {
    fn size(&self, rules: &Listing, longest: usize) -> usize {
        match self.description.min(longest) {
            0 => self.bare,
            description => self.bare + rules.description_markup.len() + description,
        }
    }
}

impl Fit {
    fn of(rules: &Listing, entries: &[Entry], budget: usize, most: usize) -> Self {
        let (listed, beyond) = entries.split_at(most.min(entries.len()));
        let mut fit =
            Self { dropped: beyond.iter().map(|entry| entry.index).collect(), ..Self::default() };
        let room = budget.saturating_sub(rules.built_in);
        let size_at =
            |longest| listed.iter().map(|entry| entry.size(rules, longest)).sum::<usize>();
        if size_at(usize::MAX) <= room {
            return fit;
        }
        if let Cut::Evenly(longest) = rules.cut {
            let lengths: Vec<usize> = (1..=longest).collect();
            fit.shortened_to = Some(lengths.partition_point(|length| size_at(*length) <= room))
                .filter(|length| *length > 0);
        }
        if fit.shortened_to.is_some() {
            return fit;
        }
        let mut used = if rules.cut == Cut::Descriptions { size_at(0) } else { 0 };
        for entry in listed {
            let whole = entry.size(rules, usize::MAX);
            match rules.cut {
                Cut::Descriptions if used + whole - entry.bare <= room => {
                    used += whole - entry.bare;
                    continue;
                }
                Cut::Descriptions => {}
                Cut::LaterEntries => {
                    used += whole;
                    if used <= room {
                        continue;
                    }
                }
                Cut::Evenly(_) => {
                    used += entry.bare;
                    if used > room {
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
