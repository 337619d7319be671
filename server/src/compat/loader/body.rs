//! Placeholders in the body that some clients expand and the others pass on literally.

use memchr::memmem;

use super::state::Loader;
use crate::compat::verdict::Cause;
use crate::document::Document;
use crate::spec::client::INJECTION;
use crate::spec::clients::CLIENTS;
use crate::spec::outcome::Outcome;
use crate::syntax::markdown::RegionKind;
use crate::syntax::substitutions::{dollars, injections, is_interpolation};
use crate::text::Span;
use crate::text::words::code;

/// The first use of each placeholder that some client expands.
pub fn first_uses(document: &Document) -> Vec<(&'static str, Span)> {
    let (text, start) = (&document.text, document.body_start());
    let known = || CLIENTS.iter().flat_map(|client| client.expands).copied();
    let mut uses: Vec<(&'static str, Span)> = Vec::new();
    for dollar in dollars(text, start).filter(|dollar| dollar.name.starts_with(char::is_uppercase))
    {
        let placeholder = known().find(|placeholder| *placeholder == dollar.span.of(text));
        uses.extend(
            placeholder
                .filter(|placeholder| uses.iter().all(|(used, _)| used != placeholder))
                .map(|placeholder| (placeholder, dollar.span)),
        );
    }
    for placeholder in known().filter(|placeholder| placeholder.starts_with('{')) {
        uses.extend(uses_of(document, placeholder).next().map(|span| (placeholder, span)));
    }
    // An injection inside code is an accident or an example.
    let is_outside_code = |mark: &Span| document.markdown().region_at(mark.start).is_none();
    uses.extend(injections(text, start).find(is_outside_code).map(|mark| (INJECTION, mark)));
    uses
}

/// The uses of a variable in the body.
pub fn uses_of(document: &Document, variable: &str) -> impl Iterator<Item = Span> {
    // In a code block of a programming language, braces are taken to belong to that language.
    let is_in_program = |at: usize| {
        let region = document.markdown().region_at(at);
        is_interpolation(&document.text, at)
            || region.is_some_and(|region| region.kind == RegionKind::OtherBlock)
    };
    memmem::find_iter(document.body().as_bytes(), variable)
        .map(|at| Span::sized(document.body_start() + at, variable.len()))
        .filter(move |span| variable.starts_with('$') || !is_in_program(span.start))
}

pub(super) fn check(loader: &mut Loader) {
    let client = loader.client;
    if client.is_intermediary {
        return;
    }
    for &(placeholder, span) in loader
        .file
        .expansions
        .iter()
        .filter(|(placeholder, _)| !client.expands.contains(placeholder))
    {
        let (loss, fact) = match placeholder {
            INJECTION => (
                "the command is not run",
                "a command for the client to run as it loads the skill".into(),
            ),
            _ => (
                "it is not replaced, and stays as plain text",
                format!("{} in the body", code(placeholder)),
            ),
        };
        loader.note(Outcome::Loses(loss), Cause::Unexpanded(placeholder), span, || fact);
    }
}
