//! The list of skills that a client gives to its model, and what it cuts to fit a budget.

#[derive(Debug)]
pub struct ListingRules {
    /// An entry without its description, with `{name}`, and `{path}` or `{path in root}` for its file.
    pub entry: &'static str,
    /// What a description adds to the entry, apart from its text.
    pub description_markup: &'static str,
    pub is_xml: bool,
    /// In characters, on the default model.
    pub budget: usize,
    /// Roughly how much of the budget the client's built-in skills and instructions use.
    pub built_in: usize,
    /// A common model with a smaller context, and the budget on that model.
    pub small_model: Option<(&'static str, usize)>,
    /// A key of the settings, and the characters that each unit of its value stands for.
    pub setting: Option<(&'static str, f64)>,
    /// An environment variable that gives the budget in characters.
    pub variable: Option<&'static str>,
    /// The list has no descriptions unless this key of the settings is false.
    pub names_only_unless: Option<&'static str>,
    pub truncation: Truncation,
    pub max_listed: Option<CountLimit>,
    pub max_loaded_per_root: Option<CountLimit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Truncation {
    /// Each description that does not fit is left out. Names always stay.
    Descriptions,
    /// From the first entry that does not fit, only names are given, outside the budget.
    LaterEntries,
    /// All descriptions shrink, to at most this length. Then the last skills drop out.
    Evenly(usize),
}

/// A limit on a number of skills.
#[derive(Clone, Copy, Debug)]
pub struct CountLimit {
    pub default: usize,
    pub setting: &'static str,
}
