//! Runs the evaluator in process. Every call also proves each fix, each suppression and a CRLF copy.

use std::path::PathBuf;

use serde_yaml::Mapping;
use skill_lsp::config::Options;
use skill_lsp::host::Disk;
use skill_lsp::host::discover::{Pace, discover};
use skill_lsp::lint::fix_all::fix_all;
use skill_lsp::lint::{self, Finding, Fix, FixScope, Safety, suppress};
use skill_lsp::model::catalog::Catalog;
use skill_lsp::model::reach::Reach;
use skill_lsp::model::workspace::Buffers;
use skill_lsp::model::{Document, Role, Subject, Workspace};
use skill_lsp::text::apply_edits;

use super::{Project, SKILL};

pub struct Loaded {
    disk: Disk,
    pub buffers: Buffers,
    roots: Vec<PathBuf>,
    catalog: Catalog,
    options: Options,
}

impl Loaded {
    pub fn new(project: &Project) -> Self {
        let roots = vec![project.root.clone()];
        let mut loaded = Self {
            disk: Disk::default(),
            buffers: Buffers::default(),
            roots,
            catalog: Catalog::default(),
            options: Options::default(),
        };
        loaded.catalog = discover(&loaded.workspace(), &loaded.roots, Pace::OneCore).catalog();
        loaded
    }

    pub fn workspace(&self) -> Workspace<'_> {
        Workspace {
            files: &self.disk,
            buffers: &self.buffers,
            roots: &self.roots,
            catalog: &self.catalog,
            options: &self.options,
        }
    }
}

/// "rule level: marked text" for each finding in a SKILL.md with this text.
pub fn findings(text: &str) -> Vec<String> {
    findings_in(&[(SKILL, text)])
}

/// The same for all these files and the `skills/` folder.
pub fn findings_in(files: &[(&str, &str)]) -> Vec<String> {
    let found = examine(files);
    if !files.iter().any(|(_, text)| text.contains('\r')) {
        let texts: Vec<String> = files.iter().map(|(_, text)| text.replace('\n', "\r\n")).collect();
        let copy: Vec<_> =
            files.iter().zip(&texts).map(|((path, _), text)| (*path, text.as_str())).collect();
        assert_eq!(examine(&copy), found, "with CRLF");
    }
    found
}

/// The SKILL.md after all fixes of this safety.
pub fn fixed(text: &str, safety: Safety) -> String {
    findings(text);
    let fix = |text: &str| {
        let project = Project::new(&[(SKILL, text)]);
        let loaded = Loaded::new(&project);
        let subject = loaded.workspace().subject(&project.path(SKILL)).unwrap();
        fix_all(&subject, &Reach::default(), safety).text.unwrap_or(text.into())
    };
    let result = fix(text);
    assert_eq!(fix(&text.replace('\n', "\r\n")), result.replace('\n', "\r\n"), "with CRLF");
    result
}

fn examine(files: &[(&str, &str)]) -> Vec<String> {
    let project = Project::new(files);
    let loaded = Loaded::new(&project);
    let workspace = loaded.workspace();
    let subjects = files.iter().filter_map(|(path, _)| workspace.subject(&project.path(path)));
    let mut found = Vec::new();
    for subject in subjects.chain(workspace.folder_subjects(&project.root)) {
        let findings = check(&subject);
        for finding in &findings {
            assert!(!finding.message.contains(['\n', '\r']), "{finding:?}");
            finding
                .fixes
                .iter()
                .filter(|fix| fix.operation.is_none())
                .for_each(|fix| prove(&subject, &findings, finding, fix));
            prove_suppressions(&subject, &findings, finding);
            found.push(format!(
                "{} {}: {}",
                finding.rule.name,
                finding.level.name(),
                finding.span.of(subject.text()).replace('\r', "")
            ));
        }
        if let Some(text) = fix_all(&subject, &Reach::default(), Safety::Unsafe).text {
            assert_eq!(
                fix_all(&subject.with_text(text), &Reach::default(), Safety::Unsafe).text,
                None,
                "the fixes do not settle"
            );
        }
    }
    found
}

fn check(subject: &Subject) -> Vec<Finding> {
    lint::check(subject, &Reach::default(), FixScope::All)
}

fn count(findings: &[Finding], rule: &str) -> usize {
    findings.iter().filter(|finding| finding.rule.name == rule).count()
}

fn prove(subject: &Subject, before: &[Finding], finding: &Finding, fix: &Fix) {
    let result = subject.with_text(apply_edits(subject.text(), &fix.edits));
    let (after, rule) = (check(&result), finding.rule.name);
    let story = format!("`{}` gave:\n{}\nwith {after:#?}", fix.title, result.text());
    assert!(finding.rule.fix.is_some(), "{rule} declares no fix");
    assert!(count(&after, rule) < count(before, rule), "not cleared: {story}");
    // These make a field readable for the first time, and it may have findings of its own.
    let reveals =
        matches!(rule, "misspelled-field" | "yaml-syntax") || rule.ends_with("-frontmatter");
    let is_new = |found: &Finding| count(&after, found.rule.name) > count(before, found.rule.name);
    assert!(
        !after.iter().any(|found| is_new(found) && (!reveals || found.rule.name == "yaml-syntax")),
        "adds a finding: {story}"
    );
    if subject.role != Role::SkillFile || rule.ends_with("-frontmatter") {
        return;
    }
    let (old, new) = (&subject.document, &result.document);
    if finding.span.start < old.body_start() {
        assert_eq!(old.body(), new.body(), "{story}");
    }
    let named = old.yaml().entries().iter().rfind(|entry| {
        entry.key_span.start <= finding.span.start && finding.span.start < old.body_start()
    });
    let kept = values(old)
        .into_iter()
        .flatten()
        .filter(|(key, _)| key != "metadata" && named.is_none_or(|named| *key != named.key));
    for (key, value) in kept {
        assert_eq!(
            values(new).as_ref().and_then(|values| values.get(&key)),
            Some(&value),
            "{story}"
        );
    }
    for comment in old.yaml().comments.iter().filter(|comment| **comment != finding.span) {
        assert!(new.text.contains(comment.of(&old.text)), "loses a comment: {story}");
    }
}

fn prove_suppressions(subject: &Subject, before: &[Finding], finding: &Finding) {
    let document = &subject.document;
    for edit in
        [suppress::ignore_here(document, finding), suppress::ignore_in_file(document, finding)]
            .into_iter()
            .flatten()
    {
        let result = subject.with_text(apply_edits(subject.text(), &[edit]));
        let after = check(&result);
        let is_cleared = count(&after, finding.rule.name) < count(before, finding.rule.name);
        assert!(
            is_cleared && after.len() < before.len(),
            "not silenced:\n{}\nwith {after:#?}",
            result.text()
        );
        assert_eq!(values(document), values(&result.document));
    }
}

fn values(document: &Document) -> Option<Mapping> {
    serde_yaml::from_str(document.yaml_span()?.of(&document.text)).ok()
}
