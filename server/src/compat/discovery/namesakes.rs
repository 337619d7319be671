//! Which of several skills with one name a client offers.

use std::collections::BTreeMap;

use super::roots::OpenRoot;
use super::sight::Seen;
use super::{Machine, Remedy, State};
use crate::spec::client::Client;
use crate::spec::place::Namesakes;

/// `seen` is in the order of the roots, and within each in that of the paths.
pub fn settle(machine: &Machine, client: &Client, roots: &[OpenRoot], seen: &mut [Seen]) {
    let rule = client.place.namesakes;
    let mut groups: BTreeMap<(String, bool), Vec<usize>> = BTreeMap::new();
    for (index, skill) in seen.iter().enumerate().filter(|(_, skill)| skill.sighting.is_loaded()) {
        let key = match rule {
            Namesakes::AllListed => return,
            Namesakes::FirstByFolder => (skill.found.folder_name().into(), false),
            Namesakes::SamePath => {
                (skill.found.way.folders.join("/"), roots[skill.root].is_in_project)
            }
            _ => (skill.sighting.name.clone(), false),
        };
        groups.entry(key).or_default().push(index);
    }
    for group in groups.into_values().filter(|group| group.len() > 1) {
        let in_first_root =
            group.iter().take_while(|index| seen[**index].root == seen[group[0]].root).count();
        let winners = match rule {
            Namesakes::Undefined => &[],
            Namesakes::LastByName => &group[in_first_root - 1..in_first_root],
            Namesakes::StrongerRoot => &group[..in_first_root],
            _ => &group[..1],
        };
        for &loser in group.iter().filter(|index| !winners.contains(index)) {
            let first_other = if loser == group[0] { group[1] } else { group[0] };
            let other = &seen[winners.first().copied().unwrap_or(first_other)];
            let (file, root) =
                (other.sighting.file.clone(), machine.quote(&roots[other.root].path));
            let (state, lead) = if winners.is_empty() {
                (State::Unknown, "From run to run, it may or may not lose to")
            } else {
                (State::Shadowed, "It loses to")
            };
            let loser = &mut seen[loser].sighting;
            loser.common_reason = Some(format!("{lead} a namesake in {root}"));
            loser.set(state, format!("{lead} {}", machine.quote(&file)), Remedy::Compare(file));
        }
    }
}
