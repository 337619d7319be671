//! Finds the words that are a few typing slips from another, among very many.

use super::words::distance;

/// A list of words, known by their indexes.
#[derive(Debug, Default)]
pub struct NearWords {
    /// Sorted by length.
    words: Vec<Word>,
    /// The letters of each of `words`, kept apart so that a search reads little memory.
    letters: Vec<Letters>,
}

#[derive(Debug)]
struct Word {
    length: usize,
    index: usize,
    text: Box<str>,
}

/// How often each letter occurs. One slip changes the counts by at most two in all.
type Letters = [u8; 32];

impl NearWords {
    pub fn new<T: AsRef<str>>(words: impl IntoIterator<Item = T>) -> Self {
        let word = |(index, text): (usize, T)| Word {
            length: text.as_ref().chars().count(),
            index,
            text: text.as_ref().into(),
        };
        let mut words: Vec<Word> = words.into_iter().enumerate().map(word).collect();
        words.sort_by_key(|word| word.length);
        Self { letters: words.iter().map(|word| letters_of(&word.text)).collect(), words }
    }

    /// The number of slips and the index of each word within `allowed` slips, the nearest first.
    pub fn within(&self, wanted: &str, allowed: usize) -> Vec<(usize, usize)> {
        let (length, letters) = (wanted.chars().count(), letters_of(wanted));
        let first = self.words.partition_point(|word| word.length + allowed < length);
        let end = self.words.partition_point(|word| word.length <= length + allowed);
        let mut found = Vec::new();
        for (word, own) in self.words[first..end].iter().zip(&self.letters[first..end]) {
            let difference = difference(&letters, own);
            if difference <= 2 * allowed
                && difference + word.length.abs_diff(length) <= 2 * allowed
                && let Some(slips) = distance(wanted, &word.text, allowed)
            {
                found.push((slips, word.index));
            }
        }
        found.sort_unstable();
        found
    }
}

fn letters_of(word: &str) -> Letters {
    let mut counts = [0u8; 32];
    for character in word.chars() {
        let count = &mut counts[character as usize % 32];
        *count = count.saturating_add(1);
    }
    counts
}

fn difference(left: &Letters, right: &Letters) -> usize {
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
        let near = NearWords::new(&words);
        for (wanted, allowed) in words.iter().step_by(5).zip([0, 1, 2, 3].into_iter().cycle()) {
            let mut expected: Vec<_> = (0..words.len())
                .filter_map(|index| Some((distance(wanted, &words[index], allowed)?, index)))
                .collect();
            expected.sort_unstable();
            assert_eq!(near.within(wanted, allowed), expected, "{wanted}");
        }
    }
}
