//! Writing to the terminal or a pipe.

use std::io::{self, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};

use super::Result;
use crate::config::Level;
use crate::fs::describe_error;
use crate::text::words::{is_unprintable, printable, printable_lines};
use crate::text::{Edit, Span, apply_edits};

pub const WIDTH: usize = 80;
pub const BOLD: Style = Style::new().bold();

pub fn choose_color(choice: clap::ColorChoice) {
    match choice {
        clap::ColorChoice::Auto => {}
        clap::ColorChoice::Always => ColorChoice::Always.write_global(),
        clap::ColorChoice::Never => ColorChoice::Never.write_global(),
    }
}

pub fn has_color() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

pub fn style_of(level: Level) -> Style {
    match level {
        Level::Error => AnsiColor::BrightRed.on_default().bold(),
        Level::Warning => AnsiColor::Yellow.on_default().bold(),
        _ => AnsiColor::BrightBlue.on_default().bold(),
    }
}

/// Prints our own text. Its styles are dropped where there is no colour.
pub fn print_styled(text: &str) -> Result<()> {
    let text = &escape_ci_commands(text);
    if has_color() {
        write(anstream::stdout().lock(), text)
    } else {
        print_exact(&anstream::adapter::strip_str(text).to_string())
    }
}

pub fn print_exact(text: &str) -> Result<()> {
    write(io::stdout().lock(), text)
}

/// Prints a skill's text: unchanged to a pipe, and with control characters escaped to a terminal.
pub fn print_content(text: &str) -> Result<()> {
    if io::stdout().is_terminal() { print_exact(&printable_lines(text)) } else { print_exact(text) }
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print_exact(&to_json(value)?)
}

/// Characters that would act on a terminal or on a CI runner are escaped.
pub fn to_json(value: &impl serde::Serialize) -> Result<String> {
    let json = serde_json::to_string_pretty(value).map_err(|error| error.to_string())?;
    let json = json.replace("##[", "#\\u0023[");
    // serde_json has already escaped the ASCII control characters inside strings.
    let unprintable = json.match_indices(|character| character > '~' && is_unprintable(character));
    let escapes = unprintable.map(|(at, character)| {
        let units = character.encode_utf16().map(|unit| format!("\\u{unit:04x}"));
        Edit::replace(Span::sized(at, character.len()), units.collect::<String>())
    });
    Ok(apply_edits(&json, &escapes.collect::<Vec<_>>()) + "\n")
}

/// CI runners obey a line that starts with `::`, and `##[` anywhere. Both can come from a skill.
fn escape_ci_commands(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let is_command = line.contains("::")
            && anstream::adapter::strip_str(line).to_string().trim_start().starts_with("::");
        safe += &if is_command { line.replacen("::", "\\::", 1) } else { line.into() };
    }
    safe.replace("##[", "##\\[")
}

/// Prints to standard error, and ignores a failure to print.
pub fn eprint_styled(text: &str) {
    eprint_exact(&escape_ci_commands(text));
}

pub fn eprint_exact(text: &str) {
    let _ = write(anstream::stderr().lock(), text);
}

pub fn note(message: &str) {
    eprint_styled(&format!("{}\n", printable(message)));
}

pub fn error(message: &str) {
    let style = style_of(Level::Error);
    eprint_styled(&format!("{style}error{style:#}: {}\n", printable(message)));
}

/// `text` in lines that fit the width, the first after `first` and the rest after as many spaces.
pub fn wrapped(first: &str, text: &str) -> String {
    let rest = " ".repeat(textwrap::core::display_width(first));
    let options = textwrap::Options::new(WIDTH)
        .initial_indent(first)
        .subsequent_indent(&rest)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(text, options) + "\n"
}

fn write(mut stream: impl Write, text: &str) -> Result<()> {
    match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        // A broken pipe is no error: a reader such as `head` has all it wants.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write the output: {}", describe_error(&error)))
        }
        _ => Ok(()),
    }
}
