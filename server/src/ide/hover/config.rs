//! The hover on a key or a rule's name in `skill-lsp.toml`.

use crate::ide::config_keys;
use crate::lint::rules;
use crate::text::Span;
use crate::text::lines::line_at;
use crate::workspace::FileContext;

pub fn at(file: &FileContext, offset: usize) -> Option<(Span, String)> {
    let text = file.text();
    let rule_names = &file.document.config().rule_names;
    if let Some((name, span)) = rule_names.iter().find(|(_, span)| span.has_cursor(offset)) {
        let rule = rules::named(name).next()?;
        return Some((
            *span,
            format!("**{}**\n\n{} {}", rule.name, rule.summary, rule.explanation),
        ));
    }
    let line = line_at(text, offset);
    let (name, header) = match line.content().strip_prefix('[') {
        Some(header) => (header.split(']').next()?.rsplit(['[', '.']).next()?, ""),
        None => {
            (line.content().split_once('=')?.0.trim(), config_keys::header_before(text, line.start))
        }
    };
    let span = Span::locate(text, name).filter(|span| span.has_cursor(offset))?;
    let key = config_keys::under(header).into_iter().find(|key| key.name == name)?;
    Some((span, format!("**{name}**\n\n{}", key.doc)))
}
