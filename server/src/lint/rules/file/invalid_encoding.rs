use crate::document::Unreadable;
use crate::lint::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "invalid-encoding",
    level: Level::Error,
    aliases: &["skill-structure"],
    summary: "A file is not UTF-8.",
    explanation: "Clients read skills as UTF-8, so UTF-16 or Latin-1 text reaches them garbled or \
                  not at all. An editor hides this, which is why the saved file is looked at too. \
                  For a bundled Markdown file or a manifest it is a warning.",
    fix: None,
    example: None,
    scope: Scope::File(super::FILES_READ, check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let document = context.document;
    let stored = context.workspace.stored(&context.file.document);
    let mut span = document.first_line();
    let message = match document.unreadable.as_ref().or(stored.unreadable.as_ref()) {
        Some(Unreadable::OtherEncoding(name)) => {
            format!("This file is encoded as {name}, but clients read it as UTF-8")
        }
        Some(Unreadable::Binary) => "This file holds binary data, not UTF-8 text".into(),
        Some(&Unreadable::InvalidByte(byte, at)) => {
            // An editor decodes the invalid byte in its own way, but the text before that byte is
            // the same.
            if document.text.as_bytes().get(..at) == stored.text.as_bytes().get(..at) {
                span = Span::new(at, document.text.ceil_char_boundary(at + 1).max(at));
            }
            format!(
                "The byte 0x{byte:02X} is not UTF-8, so the file may be Latin-1 or Windows-1252"
            )
        }
        _ => return,
    };
    out.add(span, message)
        .help("Save the file as UTF-8")
        .level(super::level(context))
        .cause(Cause::Unreadable);
}
