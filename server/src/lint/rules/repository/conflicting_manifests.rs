use rustc_hash::FxHashSet;

use crate::compat::plugins::FaultKind;
use crate::lint::example::Sample;
use crate::lint::rules::prelude::*;
use crate::syntax::json;

pub static RULE: Rule = Rule {
    name: "conflicting-manifests",
    level: Level::Warning,
    aliases: &[],
    summary: "An entry of a marketplace does not go with its plugin's manifest, or with another entry.",
    explanation: "The version in `plugin.json` wins, so a higher one in the entry brings nobody an \
                  update. Claude Code does not load a plugin whose entry has `strict: false` and \
                  lists parts, if there is a `plugin.json`. Codex wants both to have one name. Of \
                  two entries with one name, no client installs the second. The levels are those of \
                  `invalid-manifest`.",
    fix: Some("takes the version from `plugin.json`, or sets `strict` to `true` (unsafe)."),
    example: Some(Example {
        bad: Sample::File(
            super::MARKETPLACE,
            "{ \"name\": \"harbour\", \"owner\": { \"name\": \"Harbour\" },\n  \"plugins\": [{ \"name\": \"sea\", \"source\": \"./\", \"version\": \"2.0.0\" }] }\n",
        ),
        good: Sample::File(
            super::MARKETPLACE,
            "{ \"name\": \"harbour\", \"owner\": { \"name\": \"Harbour\" },\n  \"plugins\": [{ \"name\": \"sea\", \"source\": \"./\" }] }\n",
        ),
        other_files: &[(super::PLUGIN, "{ \"name\": \"sea\", \"version\": \"1.0.0\" }\n")],
    }),
    scope: Scope::File(&[Role::Manifest], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let faults = context.manifest_faults();
    for shared in faults.of_kind(FaultKind::Conflict) {
        let finding = super::report_fault(shared, out);
        if shared.fault.missing_key.is_none() {
            finding.help(if shared.fault.repair.is_some() {
                "Remove `strict`"
            } else {
                "Change one of the names"
            });
        }
    }
    let mut reported = FxHashSet::default();
    for plugin in faults.plugins().filter(|plugin| faults.is_target(plugin.client)) {
        let Some((entry, manifest)) = plugin.entry.as_ref().zip(plugin.manifest.as_ref()) else {
            continue;
        };
        let (listed, own) = (entry.json().get("version"), manifest.manifest().json.get("version"));
        let Some((in_entry, in_manifest)) = listed.text().zip(own.text()) else { continue };
        if in_entry == in_manifest || !reported.insert(listed.span) {
            continue;
        }
        let file = code(&context.workspace.display(&manifest.path));
        let message = format!(
            "This entry has the version {}, but {file} has {}. Clients go by that file, also to decide on an update",
            code(in_entry),
            code(in_manifest)
        );
        out.add(listed.report_span(), message)
            .help("Make the two equal, or remove the one here")
            .related(&manifest.path, own.report_span(), "The version that counts")
            .fix(|| {
                let edit = Edit::replace(listed.span, json::quote(in_manifest));
                Some(Fix::unsafe_edit(format!("Change to {}", code(in_manifest)), edit))
            });
    }
}
