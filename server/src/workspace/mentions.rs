//! Decides which skill a name in a document means, and which lists are lists of skills.

use std::sync::Arc;

use super::name_index::SkillSummary;
use super::{FileContext, Skill};
use crate::document::Role;
use crate::syntax::mentions::{self, Mention, MentionKind};
use crate::syntax::name_lists::{self, NameList};
use crate::text::{Span, paths};

impl FileContext<'_> {
    /// The mention under the cursor, whether or not such a skill exists.
    pub fn mention_at(&self, offset: usize) -> Option<Mention> {
        let is_there = |mention: &Mention| mention.has_cursor(offset);
        let listed = || {
            let mut lists = self.name_lists_at(offset).into_iter();
            lists.find_map(|list| {
                list.names.iter().copied().find(is_there).filter(|_| self.lists_skills(&list))
            })
        };
        (listed())
            .or_else(|| self.document.mentions().iter().copied().find(is_there))
            .or_else(|| self.described_names().into_iter().find(is_there))
    }

    /// The lists of names in the section that holds `offset`.
    pub fn name_lists_at(&self, offset: usize) -> Vec<NameList> {
        let (text, markdown) = (self.text(), self.document.markdown());
        name_lists::scan(
            text,
            name_lists::section_at(text, self.document.body_start(), markdown, offset),
            markdown,
        )
    }

    /// The names in all lists of skills, each with whether it surely means a skill. Words such as
    /// `build` and `test` may name skills here, and still lead a list of something else.
    pub fn listed_names(&self) -> Vec<(Mention, bool)> {
        let body = Span::new(self.document.body_start(), self.text().len());
        let is_skill = |name: &Mention| self.mentioned_skill(name).is_some();
        let is_distinct =
            |name: &Mention| name.name.of(self.text()).contains('-') && is_skill(name);
        let mut names = Vec::new();
        for list in name_lists::scan(self.text(), body, self.document.markdown()) {
            let is_sure = match self.has_mostly_skills(&list) {
                true => list.has_skill_title || list.names.iter().any(is_distinct),
                false if list.has_skill_title => list.names.iter().all(is_skill),
                false => continue,
            };
            names.extend(list.names.iter().map(|name| (*name, is_sure || is_distinct(name))));
        }
        names
    }

    pub fn described_names(&self) -> Vec<Mention> {
        let description =
            self.document.yaml().get("description").filter(|_| self.role == Role::SkillFile);
        description.map(|node| mentions::in_description(self.text(), node.span)).unwrap_or_default()
    }

    pub fn lists_skills(&self, list: &NameList) -> bool {
        list.has_skill_title || self.has_mostly_skills(list)
    }

    /// Whether at least two of the items, and at least half, start with a skill's name.
    pub fn has_mostly_skills(&self, list: &NameList) -> bool {
        let needed = list.item_count.div_ceil(2).max(2);
        list.names
            .iter()
            .filter(|name| self.mentioned_skill(name).is_some())
            .nth(needed - 1)
            .is_some()
    }

    /// The skill that a mention means here: a sibling, or else the nearest one in the workspace.
    /// In `/plugin:name`, the plugin must be the one that ships it.
    pub fn mentioned_skill(&self, mention: &Mention) -> Option<Arc<SkillSummary>> {
        // In a README, `/name` is as likely a route.
        let is_meant = self.role != Role::Prose || mention.kind == MentionKind::Listed;
        self.skill_named(mention.name.of(self.text()), mention.plugin(self.text()))
            .filter(|_| is_meant)
    }

    pub fn skill_named(&self, word: &str, plugin: Option<&str>) -> Option<Arc<SkillSummary>> {
        let workspace = &self.workspace;
        let fits = |skill: &&Arc<SkillSummary>| {
            plugin.is_none_or(|plugin| Skill::at(&skill.file).is_in_plugin(workspace, plugin))
        };
        let rank = |skill: &&Arc<SkillSummary>| {
            let path = paths::relative(self.document.folder(), skill.root());
            let is_hidden = path.contains("/.") || path.starts_with('.');
            (path.matches("..").count(), skill.id() != word, is_hidden, path.len(), path)
        };
        if let Some(skill) = &self.skill
            && let Some(sibling) =
                workspace.siblings(skill).with_name(word).filter(fits).min_by_key(rank)
        {
            return Some(sibling.clone());
        }
        let root = workspace.root_of(&self.document.path)?;
        let called = workspace.skills().with_name(word);
        called
            .filter(|skill| !skill.is_excluded && paths::is_within(&skill.file, root))
            .filter(fits)
            .min_by_key(rank)
            .cloned()
    }
}
