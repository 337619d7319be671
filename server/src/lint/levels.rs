//! Decides the level of each finding. Rules state a usual and a strict level, and only this file
//! reads the user's levels and strict mode.

use super::finding::Finding;
use super::rule::Rule;
use super::rules;
use crate::config::Level;
use crate::spec::clients::SKILL_GATE;
use crate::workspace::settings::Settings;

/// The final level of a finding.
pub(super) fn decide(finding: &Finding, settings: &Settings) -> Level {
    match configured(finding.rule, finding.aliases, settings) {
        _ if !exists_in_mode(finding, settings) => Level::Off,
        Some(level) => level,
        None if settings.strict() => finding.strict_level.unwrap_or(finding.level),
        None if finding.is_downgraded => finding.level.min(Level::Info),
        None => finding.level,
    }
}

/// False for a strict-only finding outside strict mode, whatever level the user gave its rule.
pub(super) fn exists_in_mode(finding: &Finding, settings: &Settings) -> bool {
    !finding.is_strict_only || settings.strict()
}

/// The usual level of a rule under these settings.
pub fn of_rule(rule: &Rule, settings: &Settings) -> Level {
    configured(rule, rule.aliases, settings).unwrap_or(rule.level)
}

/// Whether the settings silence all findings of a rule. Each finding has only some of the aliases.
pub(super) fn is_off(rule: &Rule, settings: &Settings) -> bool {
    let is_off = |aliases| configured(rule, aliases, settings) == Some(Level::Off);
    is_off(&[]) && rule.aliases.chunks(1).all(is_off)
}

/// The level that the settings impose on a rule's findings with these aliases, if any.
fn configured(rule: &Rule, aliases: &[&str], settings: &Settings) -> Option<Level> {
    // An invalid config casts doubt on the selected findings too, so it is always reported.
    if !settings.selects(rule.name, aliases) && rule != rules::INVALID_CONFIG {
        return Some(Level::Off);
    }
    let opt_in_level = || {
        let is_enabled = !settings.selection.select.is_empty()
            || (rule == rules::MISSING_HOST_TOOL && settings.has_target(SKILL_GATE));
        if is_enabled { Level::Warning } else { Level::Off }
    };
    settings.level(rule.name, aliases).or_else(|| (rule.level == Level::Off).then(opt_in_level))
}
