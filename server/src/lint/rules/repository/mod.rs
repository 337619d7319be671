//! Rules about the files that point at skills.

pub mod broken_manifest_path;
pub mod broken_skill_link;
pub mod conflicting_manifests;
pub mod invalid_manifest;
pub mod unshipped_skill;

use crate::lint::Fix;
use crate::lint::finding::{FindingBuilder, FindingSink};
use crate::lint::manifest_faults::SharedFault;

const PLUGIN: &str = ".claude-plugin/plugin.json";
const MARKETPLACE: &str = ".claude-plugin/marketplace.json";

fn report_fault<'a>(shared: &SharedFault, out: &'a mut FindingSink) -> FindingBuilder<'a> {
    let fault = &shared.fault;
    let finding = out.add(fault.span, shared.message(&fault.message)).level(shared.level);
    let finding = finding.fix(|| fault.repair.as_ref().map(Fix::from_repair));
    match fault.missing_key {
        Some(key) => finding.topic(key).help(format!("Add `{key}`")),
        None => finding,
    }
}
