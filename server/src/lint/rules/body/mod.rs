//! Rules about the text of a skill.

pub mod body_size;
pub mod hidden_characters;
pub mod unknown_skill;
