//! What the name of a file or a folder says about its purpose.

use crate::lint::context::Context;
use crate::text::paths;

/// Whether an agent reads the current file. Other files, such as a README, are for people.
pub fn is_for_agent(context: &Context) -> bool {
    context.is_skill_file() || context.path_in_skill().starts_with("reference")
}

/// Whether the file is a template or an example. Its links belong to the document that is made from
/// it.
pub fn is_template_path(path_in_skill: &str) -> bool {
    let path_in_skill = path_in_skill.to_lowercase();
    ["template", "example", "sample", "assets/", "evals/", "fixture"]
        .iter()
        .any(|word| path_in_skill.contains(word))
}

/// Whether people move a skill into such a folder to disable the skill.
pub fn is_archive_folder(folder: &str) -> bool {
    const WORDS: [&str; 6] = ["archive", "backup", "deprecated", "disabled", "draft", "old"];
    let folder = folder.to_lowercase();
    (folder.starts_with(['.', '_']) && folder != ".")
        || WORDS.iter().any(|word| folder.starts_with(word))
}

/// Whether the folder holds shared files for its sibling skills, or what is made from them.
pub fn is_helper(name: &str) -> bool {
    const NAMES: &str = "shared common lib libs utils helpers scripts tools bin docs references \
                         assets templates template examples schemas tests test evals fixtures \
                         generated dist";
    name.starts_with('_')
        || is_eval_workspace(name)
        || NAMES.split_whitespace().any(|known| name.eq_ignore_ascii_case(known))
}

/// Whether the folder may hold the evaluation runs of a skill.
pub fn is_eval_workspace(name: &str) -> bool {
    name.ends_with("-workspace")
}

/// Whether each user is meant to supply the file.
pub fn is_user_supplied(name: &str) -> bool {
    const WORDS: [&str; 6] = ["config", "secret", "credential", "local", "cache", "token"];
    WORDS.iter().any(|word| name.contains(word))
}

/// Whether the file is for people, so that nothing in the skill needs to lead to it.
pub fn is_for_people(name: &str) -> bool {
    let name = name.to_lowercase();
    ["readme", "license", "licence", "notice"].iter().any(|stem| name.starts_with(stem))
}

/// Without a folder, such a name means the convention or a file of the user's project.
pub fn is_well_known(name: &str) -> bool {
    const STEMS: &str = "skill readme agents claude gemini changelog contributing security license";
    let stem = name.split('.').next().unwrap_or(name);
    STEMS.split(' ').any(|known| known.eq_ignore_ascii_case(stem))
}

/// Nearly every folder has a file of such a name, so the name alone identifies nothing.
pub fn is_common(name: &str) -> bool {
    const STEMS: [&str; 6] = ["skill", "readme", "index", "main", "license", "changelog"];
    STEMS.contains(&paths::split_extension(name).0.to_lowercase().as_str())
}
