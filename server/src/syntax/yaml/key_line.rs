//! Reads a `key: value` line without a parser.

/// Splits `key: value` into the key and what follows the colon.
pub fn split_key(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = match line.chars().next()? {
        quote @ ('"' | '\'') => {
            let (key, rest) = line[1..].split_once(quote)?;
            (key, rest.strip_prefix(':')?)
        }
        _ => {
            let (key, rest) = line.split_once(':')?;
            let key = key.trim_end_matches(' ');
            let is_key_character = |c: char| c.is_alphanumeric() || "-_./$<".contains(c);
            (key.chars().all(is_key_character) && !key.is_empty()).then_some((key, rest))?
        }
    };
    (rest.is_empty() || rest.starts_with([' ', '\t'])).then_some((key, rest))
}
