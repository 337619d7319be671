//! Text in the body that one client replaces, and that reaches the others as it is written.

use memchr::memmem;

use super::{Cause, Loader};
use crate::document::Document;
use crate::spec::client::{INJECTION, Outcome};
use crate::spec::clients::CLIENTS;
use crate::syntax::markdown::RegionKind;
use crate::syntax::substitutions::{dollars, injections};
use crate::text::Span;
use crate::text::words::code;

/// The first use of each thing that some client replaces.
pub fn first_uses(document: &Document) -> Vec<(&'static str, Span)> {
    let (text, start) = (&document.text, document.body_start());
    let known = || CLIENTS.iter().flat_map(|client| client.expands).copied();
    let mut uses: Vec<(&'static str, Span)> = Vec::new();
    for dollar in dollars(text, start).filter(|dollar| dollar.name.starts_with(char::is_uppercase))
    {
        let form = known().find(|form| *form == dollar.span.of(text));
        uses.extend(
            form.filter(|form| uses.iter().all(|(own, _)| own != form))
                .map(|form| (form, dollar.span)),
        );
    }
    for form in known().filter(|form| form.starts_with('{')) {
        uses.extend(uses_of(document, form).next().map(|span| (form, span)));
    }
    // Inside code it is an accident, or an example.
    let is_meant = |mark: &Span| document.markdown().region_at(mark.start).is_none();
    uses.extend(injections(text, start).find(is_meant).map(|mark| (INJECTION, mark)));
    uses
}

/// The places of a variable in the body.
pub fn uses_of(document: &Document, variable: &str) -> impl Iterator<Item = Span> {
    // `${baseDir}` in JavaScript and `f"{baseDir}"` in Python are the program's own.
    let is_in_program = |at: usize| {
        let region = document.markdown().region_at(at);
        document.text[..at].ends_with('$')
            || region.is_some_and(|region| region.kind == RegionKind::OtherBlock)
    };
    memmem::find_iter(document.body().as_bytes(), variable)
        .map(|at| Span::sized(document.body_start() + at, variable.len()))
        .filter(move |span| variable.starts_with('$') || !is_in_program(span.start))
}

pub(super) fn check(loader: &mut Loader) {
    let client = loader.client;
    if client.passes_it_on {
        return;
    }
    for &(form, span) in
        loader.file.expansions.iter().filter(|(form, _)| !client.expands.contains(form))
    {
        let (loss, fact) = match form {
            INJECTION => ("it is not run", "an injected command".into()),
            _ => ("it stays as plain text", format!("{} in the body", code(form))),
        };
        loader.note(Outcome::Loses(loss), Cause::Unexpanded(form), span, || fact);
    }
}
