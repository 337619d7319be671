//! Every rule, one to a file. To add one, write its file and list it here.

mod body;
mod clients;
mod evals;
mod fields;
mod file;
mod frontmatter;
mod guidelines;
mod house;
mod links;
mod repository;
mod workspace;

use super::Rule;
use crate::text::typos;

/// What nearly every rule's file needs.
mod prelude {
    pub use crate::compat::Cause;
    pub use crate::config::Level;
    pub use crate::document::Role;
    pub use crate::lint::context::{Context, FolderContext, SkillContext};
    pub use crate::lint::example::Example;
    pub use crate::lint::finding::FindingSink;
    pub(in crate::lint) use crate::lint::rule::Scope;
    pub use crate::lint::{Applicability, Fix, Rule};
    pub use crate::text::words::code;
    pub use crate::text::{Edit, Span};
}

pub static BODY_SIZE: &Rule = &body::body_size::RULE;
pub(super) static CLIENT_DEGRADES: &Rule = &clients::client_degrades::RULE;
pub static CLIENT_FIELD: &Rule = &clients::client_field::RULE;
pub static DIVERGED_COPY: &Rule = &house::diverged_copy::RULE;
pub(super) static SCHEMA_VIOLATION: &Rule = &house::schema_violation::RULE;
pub(super) static FIELD_LENGTH: &Rule = &fields::field_length::RULE;
pub static INTERNAL_ERROR: &Rule = &file::internal_error::RULE;
pub static INVALID_CONFIG: &Rule = &workspace::invalid_config::RULE;
pub static LIMIT_EXCEEDED: &Rule = &file::limit_exceeded::RULE;
pub static MISSING_HOST_TOOL: &Rule = &evals::missing_host_tool::RULE;
pub static UNKNOWN_FIELD: &Rule = &fields::unknown_field::RULE;
pub(super) static YAML_SYNTAX: &Rule = &frontmatter::yaml_syntax::RULE;
pub static UNREADABLE_FILE: &Rule = &file::unreadable_file::RULE;

/// The rules that run on a file that could not be read as text.
pub(super) static FOR_UNREADABLE: &[&Rule] = &[
    UNREADABLE_FILE,
    &file::invalid_encoding::RULE,
    LIMIT_EXCEEDED,
    &file::file_name_case::RULE,
    &house::forbidden_file::RULE,
];

/// Rules that a template is expected to break, besides those about loading.
pub(super) static EXPECTED_IN_TEMPLATES: &[&Rule] = &[
    YAML_SYNTAX,
    &fields::duplicate_name::RULE,
    &fields::placeholder_description::RULE,
    &fields::duplicate_description::RULE,
    &links::missing_license_file::RULE,
    &links::broken_reference::RULE,
    &links::reference_outside_skill::RULE,
    &evals::eval_skill_name::RULE,
    &evals::eval_missing_file::RULE,
    &repository::unshipped_skill::RULE,
];

/// The rules that a repository states.
pub static HOUSE: &[&Rule] = &[
    SCHEMA_VIOLATION,
    &house::oversized_skill::RULE,
    &house::missing_section::RULE,
    &house::missing_required_file::RULE,
    &house::forbidden_file::RULE,
    &house::forbidden_text::RULE,
    &house::missing_text::RULE,
    &house::unlisted_skill::RULE,
    &house::stale_listing::RULE,
    DIVERGED_COPY,
];

/// Rules whose fixes move a field or change its type.
pub(super) static RESHAPING_FIELDS: &[&Rule] = &[
    UNKNOWN_FIELD,
    &fields::metadata_value::RULE,
    &fields::allowed_tools_form::RULE,
    CLIENT_FIELD,
    &clients::client_field_value::RULE,
];

/// The other rules that judge a key or a value, as a schema may.
pub(super) static JUDGING_FIELDS: &[&Rule] = &[
    &fields::missing_field::RULE,
    &fields::field_type::RULE,
    FIELD_LENGTH,
    &fields::invalid_name::RULE,
    &fields::misspelled_field::RULE,
    &frontmatter::truncated_value::RULE,
];

pub static ALL: &[&Rule] = &[
    UNREADABLE_FILE,
    &file::invalid_encoding::RULE,
    LIMIT_EXCEEDED,
    &file::file_name_case::RULE,
    &file::unportable_file_name::RULE,
    &file::byte_order_mark::RULE,
    &frontmatter::missing_frontmatter::RULE,
    &frontmatter::misplaced_frontmatter::RULE,
    &frontmatter::unclosed_frontmatter::RULE,
    &frontmatter::fence_whitespace::RULE,
    YAML_SYNTAX,
    &frontmatter::duplicate_key::RULE,
    &frontmatter::truncated_value::RULE,
    &fields::missing_field::RULE,
    &fields::field_type::RULE,
    FIELD_LENGTH,
    &fields::invalid_name::RULE,
    &fields::name_mismatch::RULE,
    &fields::duplicate_name::RULE,
    &fields::placeholder_description::RULE,
    &fields::missing_trigger::RULE,
    &fields::duplicate_description::RULE,
    UNKNOWN_FIELD,
    &fields::misspelled_field::RULE,
    &fields::metadata_value::RULE,
    &fields::allowed_tools_form::RULE,
    &links::missing_license_file::RULE,
    &links::broken_reference::RULE,
    &links::reference_case::RULE,
    &links::reference_outside_skill::RULE,
    &links::link_from_skill_root::RULE,
    &links::broken_anchor::RULE,
    &links::deep_reference::RULE,
    &links::unreferenced_file::RULE,
    &links::install_path::RULE,
    &links::ignored_file::RULE,
    &links::unrunnable_script::RULE,
    BODY_SIZE,
    &body::missing_contents::RULE,
    &body::hidden_characters::RULE,
    &body::unclosed_fence::RULE,
    &body::conflict_marker::RULE,
    &body::unknown_skill::RULE,
    CLIENT_FIELD,
    &clients::client_field_value::RULE,
    &clients::ineffective_field::RULE,
    &clients::unreachable_skill::RULE,
    &clients::invalid_tool_pattern::RULE,
    &clients::misplaced_skill::RULE,
    &clients::client_rejects::RULE,
    CLIENT_DEGRADES,
    &clients::accidental_substitution::RULE,
    &clients::misspelled_variable::RULE,
    &clients::unreplaced_variable::RULE,
    &clients::failing_command::RULE,
    &clients::unknown_agent::RULE,
    &clients::invalid_openai_yaml::RULE,
    &evals::eval_schema::RULE,
    &evals::eval_skill_name::RULE,
    &evals::eval_invalid_id::RULE,
    &evals::eval_duplicate_id::RULE,
    &evals::eval_missing_file::RULE,
    &evals::eval_nothing_pinned::RULE,
    MISSING_HOST_TOOL,
    &guidelines::guideline_metadata::RULE,
    &guidelines::guideline_duplicate_id::RULE,
    &guidelines::guideline_section::RULE,
    &workspace::empty_skills_folder::RULE,
    &workspace::missing_skill_file::RULE,
    &workspace::flat_skill_file::RULE,
    &workspace::dead_link::RULE,
    &repository::invalid_manifest::RULE,
    &repository::broken_manifest_path::RULE,
    &repository::conflicting_manifests::RULE,
    &repository::unshipped_skill::RULE,
    &repository::broken_skill_link::RULE,
    SCHEMA_VIOLATION,
    &house::oversized_skill::RULE,
    &house::missing_section::RULE,
    &house::missing_required_file::RULE,
    &house::forbidden_file::RULE,
    &house::forbidden_text::RULE,
    &house::missing_text::RULE,
    &house::unlisted_skill::RULE,
    &house::stale_listing::RULE,
    DIVERGED_COPY,
    INVALID_CONFIG,
    &workspace::invalid_suppression::RULE,
    INTERNAL_ERROR,
];

/// The rule of that name, or every rule that has that alias.
pub fn named(word: &str) -> impl Iterator<Item = &'static Rule> {
    ALL.iter().copied().filter(move |rule| rule.has_name_or_alias(word))
}

/// The rule name or alias that `word` is most likely a typo of.
pub fn nearest_name(word: &str) -> Option<&'static str> {
    typos::nearest(
        word,
        ALL.iter().flat_map(|rule| rule.aliases.iter().copied().chain([rule.name])),
    )
}
