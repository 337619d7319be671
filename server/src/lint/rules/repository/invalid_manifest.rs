use crate::compat::plugins::FaultKind;
use crate::document::manifest::{ManifestKind, ViolationKind};
use crate::lint::manifest_faults::SharedFault;
use crate::lint::rules::prelude::*;
use crate::spec::fields::to_legal_name;
use crate::spec::manifests::COMPONENT_KEYS;
use crate::syntax::json;
use crate::text::paths;

pub static RULE: Rule = Rule {
    name: "invalid-manifest",
    level: Level::Warning,
    aliases: &[],
    summary: "A plugin or marketplace manifest is not valid JSON, or has a key or a value that a client refuses.",
    explanation: "The message names the clients, and says whether they lose the plugin or the whole \
                  marketplace. It is an error if a named target refuses the file, a warning for \
                  the client whose folder has the file, and otherwise an info. A value of a wrong \
                  type that all clients accept is a hint. Other keys are left alone, unless they \
                  are misspellings. [Plugins](plugins.md) lists the manifests.",
    fix: Some(
        "removes a final comma or a byte order mark, or adds `./`. It corrects a key, converts a \
         value, or names a plugin after its folder (unsafe).",
    ),
    example: Example::file(super::PLUGIN, "{ \"name\": \"sea\", }\n", "{ \"name\": \"sea\" }\n"),
    scope: Scope::File(&[Role::Manifest], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let (manifest, faults) = (context.document.manifest(), context.manifest_faults());
    if let Some(error) = &manifest.syntax_error {
        let finding = match faults.at(error.span) {
            Some(shared) => super::report_fault(shared, out),
            None => out
                .add(error.span, format!("{}. Clients cannot read this manifest", error.message))
                .fix(|| error.repair.as_ref().map(Fix::from_repair)),
        };
        finding.topic("json");
        return;
    }
    // The rule `invalid-encoding` reports a file that is not text.
    if context.document.unreadable.is_some() {
        return;
    }
    for shared in faults.of_kind(FaultKind::Invalid) {
        super::report_fault(shared, out).fix(|| add_name(context, shared));
    }
    for violation in
        manifest.violations.iter().filter(|each| faults.is_read && faults.at(each.span).is_none())
    {
        let (level, consequence) = match violation.kind {
            ViolationKind::Misspelled if COMPONENT_KEYS.contains(&violation.field) => {
                (Level::Warning, " Clients ignore the key")
            }
            ViolationKind::Misspelled => (Level::Info, " Clients ignore the key"),
            ViolationKind::Type if violation.refused_by.is_empty() => {
                (Level::Hint, ". The plugin still installs")
            }
            _ => continue,
        };
        out.add(violation.span, format!("{}{consequence}", violation.message))
            .level(level)
            .fix(|| violation.repair.as_ref().map(Fix::from_repair));
    }
}

fn add_name(context: &Context, shared: &SharedFault) -> Option<Fix> {
    let manifest = context.document.manifest();
    let is_plugins_name = shared.fault.missing_key == Some("name")
        && shared.fault.span == manifest.json.report_span()
        && manifest.kind != ManifestKind::Marketplace;
    let name = Some(to_legal_name(paths::file_name(manifest.root())))
        .filter(|name| is_plugins_name && !name.is_empty())?;
    let edit = manifest.json.append(context.text, &format!("\"name\": {}", json::quote(&name)));
    Some(Fix::unsafe_edit(format!("Name the plugin {}", code(&name)), edit))
}
