//! Recognises typos, and finds the word that was meant.

/// The candidate closest to `word` by edit distance, if any is close.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let max_distance = max_typos(&word);
    candidates
        .into_iter()
        .filter_map(|candidate| {
            Some((edit_distance(&word, &candidate.to_lowercase(), max_distance)?, candidate))
        })
        .min()
        .map(|(_, candidate)| candidate)
}

/// Whether `written` is a typo of `name`. Stricter than `nearest`: only one word may differ, and
/// that word must keep its first letter and its digits.
pub fn is_typo_of(written: &str, name: &str) -> bool {
    let [written, name] = [written, name].map(str::to_lowercase);
    if letters(&written) == letters(&name) {
        return !letters(&name).is_empty();
    }
    let [written_words, words]: [Vec<&str>; 2] =
        [&written, &name].map(|text| text.split(|c: char| !c.is_alphanumeric()).collect());
    let mut differing = written_words.iter().zip(&words).filter(|(a, b)| a != b);
    let (Some((written_word, word)), None) = (differing.next(), differing.next()) else {
        return false;
    };
    let digits = |word: &str| word.chars().filter(|c| c.is_numeric()).collect::<String>();
    let length = written_word.chars().count().max(word.chars().count());
    let is_plural = [(written_word, word), (word, written_word)]
        .iter()
        .any(|(one, many)| many.strip_suffix('s') == Some(one));
    // In a short word, one other letter makes another word: `mysql` and `mssql`.
    let is_single_substitution = written_word.len() == word.len()
        && written_word.chars().zip(word.chars()).filter(|(a, b)| a != b).count() == 1;
    written_words.len() == words.len()
        && (length >= 7 || !is_single_substitution)
        && (length >= 5 || (length == 4 && (is_plural || is_swap(written_word, word))))
        && written_word.chars().next() == word.chars().next()
        && digits(written_word) == digits(word)
        && edit_distance(written_word, word, if length >= 10 { 2 } else { 1 }).is_some()
}

/// Whether the words differ only in the order of two adjacent letters.
pub fn is_swap(left: &str, right: &str) -> bool {
    edit_distance(left, right, 1) == Some(1) && strsim::levenshtein(left, right) == 2
}

/// The letters and digits, in lower case.
pub fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The largest edit distance at which a word of this length is still recognisable.
fn max_typos(word: &str) -> usize {
    (word.chars().count() / 3).clamp(1, 4)
}

/// The edit distance between two words, if it is at most `max_distance`.
pub fn edit_distance(left: &str, right: &str, max_distance: usize) -> Option<usize> {
    const MAX_WORD_LENGTH: usize = 256;
    let (left_len, right_len) = (left.chars().count(), right.chars().count());
    if left_len.abs_diff(right_len) > max_distance || left_len > MAX_WORD_LENGTH {
        return None;
    }
    Some(strsim::osa_distance(left, right)).filter(|&distance| distance <= max_distance)
}

/// Searches a large list of words by edit distance. Results are indexes into that list.
#[derive(Debug, Default)]
pub struct FuzzyIndex {
    /// Sorted by length.
    words: Vec<Word>,
    /// One for each of `words`, kept apart so that a search reads little memory.
    histograms: Vec<Histogram>,
}

#[derive(Debug)]
struct Word {
    length: usize,
    index: usize,
    text: Box<str>,
}

/// Counts a word's code points, modulo 32.
type Histogram = [u8; 32];

impl FuzzyIndex {
    pub fn new<T: AsRef<str>>(words: impl IntoIterator<Item = T>) -> Self {
        let word = |(index, text): (usize, T)| Word {
            length: text.as_ref().chars().count(),
            index,
            text: text.as_ref().into(),
        };
        let mut words: Vec<Word> = words.into_iter().enumerate().map(word).collect();
        words.sort_by_key(|word| word.length);
        Self { histograms: words.iter().map(|word| histogram(&word.text)).collect(), words }
    }

    /// The edit distance and the index of each word within `max_distance`, the nearest first.
    pub fn within(&self, wanted: &str, max_distance: usize) -> Vec<(usize, usize)> {
        let (length, wanted_counts) = (wanted.chars().count(), histogram(wanted));
        let first = self.words.partition_point(|word| word.length + max_distance < length);
        let end = self.words.partition_point(|word| word.length <= length + max_distance);
        let mut found = Vec::new();
        for (word, counts) in self.words[first..end].iter().zip(&self.histograms[first..end]) {
            // Each edit adds at most two to this sum.
            if l1_distance(&wanted_counts, counts) + word.length.abs_diff(length)
                <= 2 * max_distance
                && let Some(distance) = edit_distance(wanted, &word.text, max_distance)
            {
                found.push((distance, word.index));
            }
        }
        found.sort_unstable();
        found
    }
}

fn histogram(word: &str) -> Histogram {
    let mut counts = [0u8; 32];
    for character in word.chars() {
        let count = &mut counts[character as usize % 32];
        *count = count.saturating_add(1);
    }
    counts
}

fn l1_distance(left: &Histogram, right: &Histogram) -> usize {
    left.iter().zip(right).map(|(left, right)| u32::from(left.abs_diff(*right))).sum::<u32>()
        as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_comparing_with_every_word_finds() {
        let parts = ["", "a", "ab", "ba", "é", "1q", "-"];
        let words: Vec<String> = parts
            .iter()
            .flat_map(|a| parts.iter().flat_map(move |b| parts.map(|c| [*a, *b, c].concat())))
            .collect();
        let index_of_words = FuzzyIndex::new(&words);
        for (wanted, max_distance) in words.iter().step_by(5).zip([0, 1, 2, 3].into_iter().cycle())
        {
            let mut expected: Vec<_> = (0..words.len())
                .filter_map(|index| {
                    Some((edit_distance(wanted, &words[index], max_distance)?, index))
                })
                .collect();
            expected.sort_unstable();
            assert_eq!(index_of_words.within(wanted, max_distance), expected, "{wanted}");
        }
    }
}
