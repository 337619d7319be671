//! Puts the two answers together: whether each client finds a skill, and whether it loads it.

use super::discovery::{Location, Locator};
use super::plugins::Plugin;
use super::{Cause, Reason, Verdict, loader};
use crate::spec::client::Client;
use crate::spec::clients::CLIENTS;
use crate::spec::outcome::Outcome;
use crate::workspace::{FileContext, Skill};

pub struct Assessment {
    pub client: &'static Client,
    pub verdict: Verdict,
    pub reasons: Vec<Reason>,
    pub location: Location,
}

/// One assessment for each client, in the order of `CLIENTS`.
pub fn assess(file: &FileContext, skill: &Skill) -> Vec<Assessment> {
    let locator = Locator::new(file.workspace, skill, &file.settings);
    let mut assessments = Vec::new();
    for (client, mut reasons) in CLIENTS.iter().zip(loader::reasons(file, skill)) {
        let location = locator.locate(client);
        reasons.splice(..0, of_location(file, &location));
        let verdict = reasons.iter().map(|reason| reason.verdict).max().unwrap_or(Verdict::Loads);
        assessments.push(Assessment { client, verdict, reasons, location });
    }
    assessments
}

fn of_location(file: &FileContext, location: &Location) -> Option<Reason> {
    let (cause, fact) = match location {
        Location::Found | Location::NotInstalled => return None,
        Location::InPlugin(plugin) => return of_length(file, plugin),
        Location::Skipped(skipped) if skipped.reason.is_about_other_folder() => {
            (Cause::OtherFolder, skipped.describe())
        }
        Location::Skipped(skipped) => (Cause::Location, skipped.describe()),
        Location::Omitted(omission) => (Cause::Plugin, omission.describe(file.workspace)),
    };
    let span = file.document.first_line();
    Some(Reason { verdict: Verdict::Rejected, cause, span, fact, loss: None })
}

fn of_length(file: &FileContext, plugin: &Plugin) -> Option<Reason> {
    let limit = plugin.limit?;
    let Outcome::Loses(loss) = limit.if_exceeded else { return None };
    Some(Reason {
        verdict: Verdict::Degraded,
        cause: Cause::FileSize,
        span: file.document.line_at(limit.exceeded_at(file.text())?),
        fact: format!("over {}, in a plugin that follows Agent Plugins", limit.describe()),
        loss: Some(loss),
    })
}
