use crate::lint::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "hidden-characters",
    level: Level::Warning,
    aliases: &[],
    summary: "The text has Unicode tag characters or bidirectional overrides.",
    explanation: "An agent reads what a reviewer cannot see, or sees in another order. The \
                  message shows the hidden text. Flag emoji and ordinary right-to-left text are \
                  fine.",
    fix: Some("removes them (unsafe, so that somebody looks first)."),
    example: Example::body("Give the times.\u{e0068}\u{e0069}", "Give the times.", &[]),
    scope: Scope::File(&[Role::SkillFile, Role::Bundled, Role::Guideline], check),
};

/// A right-to-left letter within this many bytes before a direction control justifies the control.
const LETTER_WINDOW: usize = 200;
const TAG_BASE: u32 = 0xe0000;
const END_TAG: char = '\u{e007f}';
const BLACK_FLAG: char = '🏴';

fn check(context: &Context, out: &mut FindingSink) {
    let text = context.text;
    let mut done = 0;
    // Every hidden character starts with one of these bytes in UTF-8.
    for at in memchr::memchr2_iter(0xe2, 0xf3, text.as_bytes()) {
        match text[at..].chars().next().filter(|_| at >= done) {
            Some(first) if is_tag(first) => done = tags(text, at, out),
            Some(first) if is_direction_control(first) => {
                done = direction_controls(context, at, out)
            }
            _ => {}
        }
    }
}

/// Reports the run of tags at `start`, and returns its end.
fn tags(text: &str, start: usize, out: &mut FindingSink) -> usize {
    let run = Span::new(start, text.len() - text[start..].trim_start_matches(is_tag).len());
    let decode = |tags: &str| {
        tags.chars()
            .filter_map(|tag| char::from_u32(u32::from(tag) - TAG_BASE))
            .filter(|c| !c.is_control())
            .collect::<String>()
    };
    let is_region = |(tags, _): &(&str, &str)| {
        let region = decode(tags);
        (3..=7).contains(&region.len())
            && region.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
    };
    let flag = run
        .of(text)
        .split_once(END_TAG)
        .filter(|parts| text[..start].ends_with(BLACK_FLAG) && is_region(parts));
    let hidden = flag.map_or(run, |(_, rest)| Span::new(run.end - rest.len(), run.end));
    if !hidden.is_empty() {
        out.add(
            hidden,
            format!("Invisible characters here spell {}. An agent reads them, though you cannot see them", code(&decode(hidden.of(text)))),
        ).help("Remove them")
        .fix(|| Some(Fix::unsafe_edit("Remove the hidden characters", Edit::delete(hidden))));
    }
    run.end
}

/// Reports the controls in the line at `start` as one finding, and returns where they end.
fn direction_controls(context: &Context, start: usize, out: &mut FindingSink) -> usize {
    let (text, line) = (context.text, context.document.line_at(start));
    let end = text[start..line.end].find(is_tag).map_or(line.end, |len| start + len);
    let nearby =
        &text[text.ceil_char_boundary(start.saturating_sub(LETTER_WINDOW)).max(line.start)..end];
    let last = text[start..end].rmatch_indices(is_direction_control).next();
    let span = Span::new(start, last.map_or(end, |(at, control)| start + at + control.len()));
    if span.of(text).contains(['\u{202d}', '\u{202e}']) || !has_right_to_left_letters(nearby) {
        out.add(
            span,
            format!(
                "Invisible characters change the order in which this text is shown. An agent reads it as {}",
                code(span.of(text))
            ),
        ).help("Remove them")
        .fix(|| {
            let visible = span.of(text).replace(is_direction_control, "");
            Some(Fix::unsafe_edit("Remove the hidden characters", Edit::replace(span, visible)))
        });
    }
    end
}

fn is_tag(character: char) -> bool {
    ('\u{e0000}'..=END_TAG).contains(&character)
}

fn is_direction_control(character: char) -> bool {
    matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn has_right_to_left_letters(text: &str) -> bool {
    text.contains(
        |c| matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}'),
    )
}
