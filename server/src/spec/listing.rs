//! The list of skills that a client gives to its model, and what it cuts to fit a budget.

#[derive(Debug)]
pub struct Listing {
    /// An entry without its description, with `{name}`, and `{path}` or `{path in root}` for its file.
    pub entry: &'static str,
    /// What a description adds to the entry, apart from its text.
    pub description_markup: &'static str,
    pub is_xml: bool,
    /// In characters, on the default model.
    pub budget: usize,
    /// About what the client's own skills and words take of it.
    pub built_in: usize,
    /// A common model with less room, and the budget there.
    pub small_model: Option<(&'static str, usize)>,
    /// A key of the settings, and the characters that each unit of its value stands for.
    pub setting: Option<(&'static str, f64)>,
    /// A variable of the environment that gives the budget in characters.
    pub variable: Option<&'static str>,
    /// The list has no descriptions unless this key of the settings is false.
    pub names_only_unless: Option<&'static str>,
    pub cut: Cut,
    pub most_listed: Option<Count>,
    pub most_loaded_per_root: Option<Count>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    /// Each description that does not fit is left out. Names always stay.
    Descriptions,
    /// From the first entry that does not fit, only names are given, outside the budget.
    LaterEntries,
    /// All descriptions shrink, to at most this length. Then the last skills drop out.
    Evenly(usize),
}

/// A limit on a number of skills.
#[derive(Clone, Copy, Debug)]
pub struct Count {
    pub default: usize,
    pub setting: &'static str,
}
