//! How each family of parsers types an unquoted value.

use crate::spec::dialect::Schema;
use crate::syntax::yaml::scalar::ScalarType;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    Text,
    Null,
    Bool,
    Number,
    Date,
    Binary,
    List,
    Map,
}

impl ValueKind {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Text => "a string",
            Self::Null => "null",
            Self::Bool => "a boolean",
            Self::Number => "a number",
            Self::Date => "a date",
            Self::Binary => "binary data",
            Self::List => "a list",
            Self::Map => "a map",
        }
    }

    pub fn is_collection(self) -> bool {
        matches!(self, Self::List | Self::Map)
    }
}

pub fn kind(text: &str, schema: Schema) -> ValueKind {
    let core = match ScalarType::of_plain(text) {
        _ if schema == Schema::Text && !text.is_empty() => return ValueKind::Text,
        ScalarType::Null => return ValueKind::Null,
        ScalarType::Bool => return ValueKind::Bool,
        ScalarType::WordedBool if schema == Schema::Python => return ValueKind::Bool,
        ScalarType::Integer | ScalarType::Float => ValueKind::Number,
        _ => ValueKind::Text,
    };
    let is_core = matches!(schema, Schema::Core | Schema::Verbatim);
    if is_core || !text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) {
        core
    } else if date(text).is_some() {
        ValueKind::Date
    } else if is_yaml_1_1_number(text, schema) {
        ValueKind::Number
    } else {
        ValueKind::Text
    }
}

fn is_digits(text: &str, radix: u32) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_digit(radix) || c == '_')
}

/// The number forms of YAML 1.1, as far as the schema keeps them.
fn is_yaml_1_1_number(text: &str, schema: Schema) -> bool {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    if digits.starts_with('_') || (digits.ends_with('_') && schema != Schema::Python) {
        return false;
    }
    match digits.split_at_checked(2) {
        Some(("0b", rest)) => return is_digits(rest, 2),
        Some(("0x", rest)) => return is_digits(rest, 16),
        Some(("0o", rest)) => return schema == Schema::JsYaml4 && is_digits(rest, 8),
        _ => {}
    }
    if matches!(digits, ".inf" | ".Inf" | ".INF") || matches!(text, ".nan" | ".NaN" | ".NAN") {
        return true;
    }
    let (mantissa, exponent) = split(digits, &['e', 'E']);
    let (whole, fraction) = split(mantissa, &['.']);
    if fraction.is_some_and(|fraction| !fraction.is_empty() && !is_digits(fraction, 10)) {
        return false;
    }
    if let Some((first, rest)) = whole.split_once(':') {
        let is_sexagesimal_digit =
            |part: &str| part.len() <= 2 && number(part).is_some_and(|n| n < 60);
        return schema != Schema::JsYaml4
            && exponent.is_none()
            && is_digits(first, 10)
            && (fraction.is_some() || !first.starts_with('0'))
            && rest.split(':').all(is_sexagesimal_digit);
    }
    if let Some(exponent) = exponent {
        let unsigned = exponent.strip_prefix(['+', '-']);
        let is_python_form = unsigned.is_some() && fraction.is_some();
        if number(unsigned.unwrap_or(exponent)).is_none()
            || (schema == Schema::Python && !is_python_form)
        {
            return false;
        }
    }
    if whole.is_empty() {
        return digits == text && fraction.is_some_and(|fraction| !fraction.is_empty());
    }
    let is_octal = whole.len() > 1 && whole.starts_with('0') && schema != Schema::JsYaml4;
    if is_octal && whole == digits {
        return is_digits(whole, 8);
    }
    is_digits(whole, 10) && !(is_octal && schema == Schema::JsYaml3)
}

fn split<'a>(text: &'a str, marks: &[char]) -> (&'a str, Option<&'a str>) {
    text.split_once(marks).map_or((text, None), |(before, after)| (before, Some(after)))
}

fn number(text: &str) -> Option<u32> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

/// Year, month, day, hour, minute and second of a YAML 1.1 timestamp.
fn date(text: &str) -> Option<[u32; 6]> {
    let (day, time) = split(text, &['T', 't', ' ']);
    let three = |text: &str, mark: char, first: usize| {
        let mut parts = text.split(mark);
        let [a, b, c] = [parts.next()?, parts.next()?, parts.next()?];
        let fits = a.len() <= first && b.len() <= 2 && c.len() <= 2 && parts.next().is_none();
        Some([number(a)?, number(b)?, number(c)?]).filter(|_| fits)
    };
    let [year, month, date] = three(day, '-', 4).filter(|_| day.find('-') == Some(4))?;
    let Some(time) = time else { return (day.len() == 10).then_some([year, month, date, 0, 0, 0]) };
    let (clock, zone) = split(time.trim_start(), &['.', 'Z', '+', '-', ' ']);
    let [hour, minute, second] = three(clock, ':', 2)?;
    let is_zone = zone.unwrap_or_default().chars().all(|c| "0123456789Z+-: ".contains(c));
    is_zone.then_some([year, month, date, hour, minute, second])
}

pub fn is_bad_date(text: &str) -> bool {
    let Some([year, month, day, hour, minute, second]) = date(text) else { return false };
    let days = match month {
        2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        1..=12 => 31,
        _ => 0,
    };
    year == 0 || day == 0 || day > days || hour > 23 || minute > 59 || second > 59
}
