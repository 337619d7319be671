//! Parsers that turn text into trees and spans. They never fail: errors are part of the result.

pub mod cross_check;
pub mod data;
mod expansion;
pub mod fences;
pub mod frontmatter;
mod html;
pub mod json;
pub mod listed_words;
pub mod loading;
pub mod mangled;
pub mod markdown;
pub mod mentions;
pub mod name_lists;
pub mod pasted;
pub mod paths;
pub mod reparse;
pub mod script;
pub mod slug;
pub mod substitutions;
pub mod yaml;
