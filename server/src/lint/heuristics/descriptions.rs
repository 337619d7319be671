//! Tells whether a description says when to use the skill.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

/// Words that nearly every way of saying so has.
const CUES: &str = "when whenever if use used useful before after during while once upon apply applies \
                    ideal perfect suitable suited intended load proactively always must";
const CUE_STEMS: [&str; 9] =
    ["trigger", "invok", "activat", "ask", "request", "mention", "need", "want", "says"];
/// Common words of other languages that are written in ASCII.
const FOREIGN_WORDS: &str = "de del la las le les el los en et y e o um uma un una une und der die das ein \
                             eine mit wenn bei para por pour con com che di il per het een voor van dan \
                             untuk yang ve bir i w z na och att";

static CUE_SET: LazyLock<FxHashSet<&str>> = LazyLock::new(|| CUES.split(' ').collect());
static FOREIGN_SET: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| FOREIGN_WORDS.split(' ').collect());

/// False for another language than English, where we cannot tell.
pub fn lacks_trigger(description: &str) -> bool {
    let lower = description.to_lowercase();
    let words = || lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_cue =
        |word: &str| CUE_SET.contains(word) || CUE_STEMS.iter().any(|stem| word.starts_with(stem));
    let is_foreign = |word: &str| !word.is_ascii() || FOREIGN_SET.contains(word);
    words().filter(|word| word.starts_with(char::is_alphabetic)).nth(1).is_some()
        && !words().any(is_cue)
        && !words().any(is_foreign)
}
