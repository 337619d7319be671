//! Tells a `$1` that stands for an argument from a price or a variable of a program.

use crate::lint::context::Context;
use crate::syntax::markdown::RegionKind;
use crate::syntax::substitutions::Dollar;

/// How many bytes before a `$1` are searched for cue words.
const CUE_WINDOW: usize = 120;

pub fn is_price(text: &str, dollar: &Dollar) -> bool {
    const PERIODS: [&str; 16] = [
        "mo", "yr", "year", "day", "week", "hour", "hr", "night", "min", "user", "seat", "gb",
        "m ", "1", "mtok", "unit",
    ];
    const AFTER: [&str; 9] =
        [" per ", " a month", " a day", " each", " million", " billion", " usd", "+", "–"];
    const BEFORE: [&str; 9] =
        ["cost", "costs", "cost:", "price:", "pay", "under", "about", "~", "only"];
    let after =
        text[dollar.span.end..text.floor_char_boundary(dollar.span.end + 12)].to_lowercase();
    let before = line_before(text, dollar).trim_end().to_lowercase();
    after
        .strip_prefix('/')
        .is_some_and(|unit| PERIODS.iter().any(|period| unit.starts_with(period)))
        || AFTER.iter().any(|word| after.starts_with(word))
        || after.strip_prefix('-').is_some_and(|rest| {
            rest.trim_start_matches('$').starts_with(|c: char| c.is_ascii_digit())
        })
        || BEFORE.iter().any(|word| before.ends_with(word))
}

/// `$0` as a shell script's own path, which no argument can stand in for.
pub fn is_own_path(context: &Context, dollar: &Dollar) -> bool {
    const SIGNS: [&str; 6] =
        ["dirname", "basename", "realpath", "readlink", "usage:", "bash_source"];
    let before = || line_before(context.text, dollar).to_lowercase();
    dollar.name == "0"
        && context.document.markdown().region_at(dollar.span.start).is_some()
        && SIGNS.iter().any(|sign| before().contains(sign))
}

/// Whether the `$1` is a parameter of a script, a query or a pattern. In `gh issue view $1` it may
/// well be an argument.
pub fn is_program_variable(context: &Context, dollar: &Dollar) -> bool {
    let before = line_before(context.text, dollar);
    match context.document.markdown().region_at(dollar.span.start).map(|region| region.kind) {
        Some(RegionKind::OtherBlock) => true,
        Some(RegionKind::InlineCode | RegionKind::ShellBlock) => {
            before.trim_end_matches([' ', '"']).ends_with('=')
                || ["awk ", "case ", "[ "].iter().any(|word| before.contains(word))
        }
        _ => false,
    }
}

pub fn line_before<'a>(text: &'a str, dollar: &Dollar) -> &'a str {
    let window = &text
        [text.ceil_char_boundary(dollar.span.start.saturating_sub(CUE_WINDOW))..dollar.span.start];
    window.rsplit(['\n', '\r']).next().unwrap_or(window)
}
