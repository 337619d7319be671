//! Which of several skills with one name a client offers.

use std::collections::BTreeMap;

use super::client_scan::Candidate;
use super::machine::Machine;
use super::roots::ResolvedRoot;
use super::status::{Availability, Remedy};
use crate::spec::client::Client;
use crate::spec::discovery::CollisionPolicy;

/// `candidates` must be sorted by root, and within a root by path.
pub fn resolve_name_collisions(
    machine: &Machine,
    client: &Client,
    roots: &[ResolvedRoot],
    candidates: &mut [Candidate],
) {
    let rule = client.discovery.name_collisions;
    let mut groups: BTreeMap<(String, bool), Vec<usize>> = BTreeMap::new();
    for (index, skill) in
        candidates.iter().enumerate().filter(|(_, skill)| skill.status.is_loaded())
    {
        let key = match rule {
            CollisionPolicy::AllListed => return,
            CollisionPolicy::FirstByFolder if skill.status.plugin.is_none() => {
                (skill.found.folder_name().into(), false)
            }
            CollisionPolicy::SamePath => {
                (skill.found.skill_path.folders.join("/"), roots[skill.root].is_in_project)
            }
            _ => (skill.status.name.clone(), false),
        };
        groups.entry(key).or_default().push(index);
    }
    let groups = Vec::from_iter(
        groups
            .into_values()
            .filter(|group| group.len() > 1)
            .flat_map(|group| split_by_plugin(candidates, group)),
    );
    for group in groups.into_iter().filter(|group| group.len() > 1) {
        let in_first_root = group
            .iter()
            .take_while(|index| candidates[**index].root == candidates[group[0]].root)
            .count();
        let winners = match rule {
            CollisionPolicy::Undefined => &[],
            CollisionPolicy::LastByName => &group[in_first_root - 1..in_first_root],
            CollisionPolicy::AllInFirstRoot => &group[..in_first_root],
            _ => &group[..1],
        };
        for &loser in group.iter().filter(|index| !winners.contains(index)) {
            let first_other = if loser == group[0] { group[1] } else { group[0] };
            let other = &candidates[winners.first().copied().unwrap_or(first_other)];
            let (file, root) = (other.status.file.clone(), machine.quote(&roots[other.root].path));
            let (state, prefix) = if winners.is_empty() {
                (Availability::Unknown, "From run to run, the client takes either this skill or")
            } else {
                (Availability::Shadowed, "In its place, the client takes")
            };
            let loser = &mut candidates[loser].status;
            loser.group_reason = Some(format!("{prefix} the skill of the same name in {root}"));
            loser.set(state, format!("{prefix} {}", machine.quote(&file)), Remedy::Compare(file));
        }
    }
}

/// Where a client offers the namesakes in different plugins, and no other skill hides them, only
/// those within one plugin collide.
fn split_by_plugin(candidates: &[Candidate], group: Vec<usize>) -> Vec<Vec<usize>> {
    let plugin = |index: &usize| candidates[*index].status.plugin.as_ref();
    if !plugin(&group[0]).is_some_and(|plugin| plugin.rules.keeps_namesakes) {
        return vec![group];
    }
    let id = |index: &usize| plugin(index).map(|plugin| &plugin.id);
    group.chunk_by(|a, b| id(a) == id(b)).map(Vec::from).collect()
}
