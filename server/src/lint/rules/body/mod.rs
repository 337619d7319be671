//! Rules about the text of a skill.

pub mod body_size;
pub mod conflict_marker;
pub mod hidden_characters;
pub mod missing_contents;
pub mod unclosed_fence;
pub mod unknown_skill;
