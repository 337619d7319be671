//! The type of an unquoted scalar, and how to write a string so that YAML reads the same string.

use std::fmt::Write;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarType {
    Text,
    Null,
    Bool,
    Integer,
    Float,
    /// A string in YAML 1.2, a date to PyYAML and js-yaml.
    Date,
    /// `yes`, `no`, `on` or `off`: a string in YAML 1.2, a boolean to PyYAML.
    WordedBool,
}

impl ScalarType {
    pub fn of_plain(text: &str) -> Self {
        match text {
            "" | "~" | "null" | "Null" | "NULL" => Self::Null,
            "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => Self::Bool,
            "yes" | "Yes" | "YES" | "no" | "No" | "NO" => Self::WordedBool,
            "on" | "On" | "ON" | "off" | "Off" | "OFF" => Self::WordedBool,
            _ if !text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) => Self::Text,
            _ if is_integer(text) => Self::Integer,
            _ if is_float(text) => Self::Float,
            _ if is_date(text) => Self::Date,
            _ => Self::Text,
        }
    }

    /// Whether YAML 1.2 reads it as a string.
    pub fn is_string(self) -> bool {
        matches!(self, Self::Text | Self::Date | Self::WordedBool)
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Text => "a string",
            Self::Null => "empty",
            Self::Bool | Self::WordedBool => "a boolean",
            Self::Integer | Self::Float => "a number",
            Self::Date => "a date",
        }
    }
}

fn is_integer(text: &str) -> bool {
    let all = |digits: &str, radix| !digits.is_empty() && digits.chars().all(|c| c.is_digit(radix));
    all(text.strip_prefix(['+', '-']).unwrap_or(text), 10)
        || text.strip_prefix("0x").is_some_and(|digits| all(digits, 16))
        || text.strip_prefix("0o").is_some_and(|digits| all(digits, 8))
}

fn is_float(text: &str) -> bool {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    matches!(unsigned, ".inf" | ".Inf" | ".INF" | ".nan" | ".NaN" | ".NAN")
        || (text.contains(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok())
}

fn is_date(text: &str) -> bool {
    let Some((day, time)) = text.as_bytes().split_at_checked(10) else { return false };
    let fits =
        |(byte, form): (&u8, &u8)| if *form == b'-' { byte == form } else { byte.is_ascii_digit() };
    let is_time = time.len() >= 9 && time.iter().all(|byte| b"0123456789:.+-TtZ ".contains(byte));
    day.iter().zip(b"0000-00-00").all(fits) && (time.is_empty() || is_time)
}

pub fn lenient_bool(text: &str) -> Option<bool> {
    // Through aliases, one long text can be asked about thousands of times.
    if text.len() > "false".len() {
        return None;
    }
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

/// `text` as a block value: bare where every YAML version reads that as the same string.
pub fn write(text: &str) -> String {
    if is_safe_bare(text) { text.to_string() } else { quote(text) }
}

/// Whether YAML 1.1 and YAML 1.2 both take the unquoted word for a string.
pub fn is_string_when_bare(text: &str) -> bool {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let is_numeric = unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.');
    // YAML 1.1 has more number forms, such as `1_000`, `0b1` and `1:30`.
    let is_old_number = is_numeric
        && text.chars().all(|c| c.is_ascii_hexdigit() || "_:.+-x".contains(c))
        && text.matches('.').count() < 2;
    let is_old_timestamp =
        is_numeric && text.contains(':') && text.chars().all(|c| "0123456789:.+-TtZ ".contains(c));
    ScalarType::of_plain(text) == ScalarType::Text
        && !is_old_number
        && !is_old_timestamp
        && !matches!(text, "=" | "<<" | "y" | "Y" | "n" | "N")
}

pub fn is_safe_bare(text: &str) -> bool {
    is_string_when_bare(text)
        && !text.starts_with(|c: char| "-?:,[]{}#&*!|>'\"%@`".contains(c))
        && text == text.trim()
        && !text.ends_with(':')
        && !text.contains(": ")
        && !text.contains(" #")
        && !text.chars().any(needs_escape)
}

/// `text` in double quotes.
pub fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\n' => quoted.push_str("\\n"),
            '\t' => quoted.push_str("\\t"),
            _ if needs_escape(character) => {
                let _ = write!(quoted, "\\u{:04X}", u32::from(character));
            }
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

/// `text` in the quotes that need the fewest escapes; for JSON, single ones.
pub fn quote_readably(text: &str) -> String {
    match text.contains('"') && !text.chars().any(needs_escape) {
        true => format!("'{}'", text.replace('\'', "''")),
        false => quote(text),
    }
}

fn needs_escape(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}
