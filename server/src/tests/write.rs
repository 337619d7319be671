//! A `Change` that cannot be applied leaves the disk as it was.

use crate::document::Document;
use crate::host::write;
use crate::refactor::Change;
use crate::tests::support::{Project, SKILL};
use crate::text::{Edit, Span};

#[test]
fn a_change_whose_edits_overlap_is_an_error() {
    let project = Project::new(&[(SKILL, "one\ntwo")]);
    let document = Document::new(project.path(SKILL), project.read(SKILL)).into();
    let change = Change::editing(
        &document,
        vec![Edit::delete(Span::new(2, 6)), Edit::delete(Span::new(5, 7))],
    );
    assert!(write::apply(&change).unwrap_err().cause.contains("overlap on line 2"));
    assert_eq!(project.read(SKILL), "one\ntwo");
}

#[test]
fn a_file_that_changed_meanwhile_is_left() {
    let project = Project::new(&[(SKILL, "theirs")]);
    let old = Document::new(project.path(SKILL), "old".into());
    let change = Change::editing(&old.into(), vec![Edit::insert(0, "ours")]);
    assert!(write::apply(&change).unwrap_err().cause.contains("changed"));
    assert_eq!((project.files(), project.read(SKILL)), (vec![SKILL.to_string()], "theirs".into()));
}
