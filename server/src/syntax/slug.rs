//! Heading anchors as GitHub makes them.

use rustc_hash::FxHashMap;

/// The anchor of each title, with `-1`, `-2` and so on for repeats.
pub fn unique_slugs<'a>(titles: impl Iterator<Item = &'a str>) -> Vec<String> {
    // The crate's own counter is quadratic in the number of equal headings.
    let mut repeats: FxHashMap<String, usize> = FxHashMap::default();
    let unique = |title: &str| {
        let base = slug(title);
        let mut slug = base.clone();
        while repeats.contains_key(&slug) {
            let count = repeats.entry(base.clone()).or_default();
            *count += 1;
            slug = format!("{base}-{count}");
        }
        repeats.insert(slug.clone(), 0);
        slug
    };
    titles.map(unique).collect()
}

pub fn slug(title: &str) -> String {
    // The crate runs a large regular expression, which most headings do not need.
    if !title.is_ascii() {
        return github_slugger::slug(title);
    }
    let kept = title.chars().filter(|c| c.is_ascii_alphanumeric() || "-_ ".contains(*c));
    kept.map(|c| if c == ' ' { '-' } else { c.to_ascii_lowercase() }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ascii_path_agrees_with_the_crate() {
        let title: String = (0..128u8).map(char::from).collect();
        assert_eq!(slug(&title), github_slugger::slug(&title));
    }

    #[test]
    fn repeats_are_numbered_past_taken_slugs() {
        assert_eq!(unique_slugs(["A", "A-1", "A", "A"].into_iter()), ["a", "a-1", "a-2", "a-3"]);
    }
}
