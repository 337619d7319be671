//! Cross-checks a fix with `serde_yaml`, to prove that the fix kept the values.
//!
//! `serde_yaml` is quadratic on deep nesting, so the depth is bounded first.

use serde_yaml::{Mapping, Value};

use super::expansion::has_bounded_expansion;
use super::yaml::MAX_DEPTH;

/// Whether `after` is `before` with only `key` moved under `metadata`, as the string `text`.
/// `None` if this reader cannot read `before`.
pub fn is_faithful_move(before: &str, after: &str, key: &str, text: &str) -> Option<bool> {
    let read = |yaml: &str| serde_yaml::from_str::<Mapping>(yaml).ok();
    if !is_shallow(before) || !has_bounded_expansion(before) {
        return None;
    }
    let mut expected = read(before)?;
    expected.shift_remove(key)?;
    let metadata = expected.entry("metadata".into()).or_insert(Value::Null);
    if metadata.is_null() {
        *metadata = Mapping::new().into();
    }
    let is_new = metadata.as_mapping_mut()?.insert(key.into(), text.into()).is_none();
    Some(is_new && has_bounded_expansion(after) && read(after) == Some(expected))
}

/// A bound on nesting that holds for broken text too. Brackets in strings only raise it.
fn is_shallow(yaml: &str) -> bool {
    let mut depth = 0usize;
    yaml.bytes().all(|byte| {
        match byte {
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth <= 16 * MAX_DEPTH
    })
}
