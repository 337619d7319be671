//! Checks files in memory. Every call also proves each fix, each suppression and a CRLF copy.

use serde_yaml::Mapping;

use crate::config::Level;
use crate::document::{Document, Role};
use crate::lint::driver::{self, Unit};
use crate::lint::fix_all::fix_all;
use crate::lint::{self, Applicability, Finding, Fix, FixScope, suppress};
use crate::text::{Span, apply_edits};
use crate::workspace::FileContext;
use crate::workspace::reference_graph::ReferenceGraph;

use super::{MemoryRepo, SKILL, messages};

/// "rule level: marked text" for each finding in a SKILL.md with this text.
pub fn findings(text: &str) -> Vec<String> {
    findings_in(&[(SKILL, text)])
}

/// The same for all these files and the `skills/` folder.
pub fn findings_in(files: &[(&str, &str)]) -> Vec<String> {
    let mut found = all_findings_in(files);
    found.retain(|finding| !finding.starts_with("missing-trigger "));
    found
}

/// With `missing-trigger` too, which the short descriptions of most tests would get.
pub fn all_findings_in(files: &[(&str, &str)]) -> Vec<String> {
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
pub fn fixed(text: &str, applicability: Applicability) -> String {
    findings(text);
    let fix = |text: &str| {
        let workspace = MemoryRepo::new(&[(SKILL, text)]).workspace();
        let file = workspace.file_context(&MemoryRepo::path(SKILL)).unwrap();
        fix_all(&file, &ReferenceGraph::default(), applicability, |_, _| ())
            .text
            .unwrap_or(text.into())
    };
    let result = fix(text);
    assert_eq!(fix(&text.replace('\n', "\r\n")), result.replace('\n', "\r\n"), "with CRLF");
    result
}

fn examine(files: &[(&str, &str)]) -> Vec<String> {
    let repo = MemoryRepo::new(files);
    let workspace = repo.workspace();
    let describe = |finding: &Finding, text: &str| {
        messages::record(finding);
        format!(
            "{} {}: {}",
            finding.rule.name,
            finding.level.name(),
            finding.span.of(text).replace('\r', "")
        )
    };
    let mut found = Vec::new();
    for file in files.iter().filter_map(|(path, _)| workspace.file_context(&MemoryRepo::path(path)))
    {
        let findings = check(&file);
        for finding in &findings {
            assert!(!finding.message.contains(['\n', '\r']), "{finding:?}");
            for fix in &finding.fixes {
                assert!(finding.rule.fix.is_some(), "{} declares no fix", finding.rule.name);
                if fix.refactoring.is_some() || !fix.files.is_empty() {
                    prove_file_changes(repo.clone(), &file, finding, fix);
                } else {
                    prove(&file, &findings, finding, fix);
                }
            }
            prove_suppressions(&file, &findings, finding);
            found.push(describe(finding, file.text()));
        }
        let fixed = fix_all(&file, &ReferenceGraph::default(), Applicability::Unsafe, |_, _| ());
        assert_eq!(fixed.failure, None);
        if let Some(text) = fixed.text {
            let again = fix_all(
                &file.with_text(text),
                &ReferenceGraph::default(),
                Applicability::Unsafe,
                |_, _| (),
            );
            assert_eq!(again.text, None, "the fixes do not converge");
        }
    }
    for unit in driver::units(&workspace) {
        if matches!(unit, Unit::SkillsFolder(_) | Unit::Folder(_)) {
            driver::check(&workspace, &unit, FixScope::None, |_, checked| {
                found.extend(checked.findings.iter().map(|finding| describe(finding, "")));
            });
        }
    }
    found
}

/// Applies a fix that creates or moves files, and checks the whole repository again.
fn prove_file_changes(mut repo: MemoryRepo, file: &FileContext, finding: &Finding, fix: &Fix) {
    let serious = |repo: &MemoryRepo| {
        let (workspace, mut all) = (repo.workspace(), Vec::new());
        for unit in driver::units(&workspace) {
            driver::check(&workspace, &unit, FixScope::None, |_, checked| {
                all.extend(checked.findings)
            });
        }
        all.retain(|found| found.level >= finding.level.min(Level::Warning));
        all
    };
    let before = serious(&repo);
    let change = match &fix.refactoring {
        Some(refactoring) => refactoring.run(file).unwrap(),
        None => fix.to_change(&file.document),
    };
    repo.apply(&change);
    let (after, rule) = (serious(&repo), finding.rule.name);
    assert!(count(&after, rule) < count(&before, rule), "`{}` leaves {after:#?}", fix.title);
    let is_new = |found: &Finding| count(&after, found.rule.name) > count(&before, found.rule.name);
    assert!(!after.iter().any(is_new), "`{}` adds to {after:#?}", fix.title);
}

fn check(file: &FileContext) -> Vec<Finding> {
    lint::check(file, &ReferenceGraph::default(), FixScope::Touching(Span::whole(file.text())))
}

fn count(findings: &[Finding], rule: &str) -> usize {
    findings.iter().filter(|finding| finding.rule.name == rule).count()
}

fn prove(file: &FileContext, before: &[Finding], finding: &Finding, fix: &Fix) {
    let result = file.with_text(apply_edits(file.text(), &fix.edits));
    let (after, rule) = (check(&result), finding.rule.name);
    let context = format!("`{}` gave:\n{}\nwith {after:#?}", fix.title, result.text());
    assert!(count(&after, rule) < count(before, rule), "not cleared: {context}");
    // These make a field readable for the first time, and it may have findings of its own.
    let reveals =
        matches!(rule, "misspelled-field" | "yaml-syntax") || rule.ends_with("-frontmatter");
    // A description that a fix adds must not pass.
    let is_new = |found: &Finding| {
        count(&after, found.rule.name) > count(before, found.rule.name)
            && !matches!(found.rule.name, "placeholder-description" | "missing-trigger")
    };
    assert!(
        !after.iter().any(|found| is_new(found) && (!reveals || found.rule.name == "yaml-syntax")),
        "adds a finding: {context}"
    );
    if file.role != Role::SkillFile || rule.ends_with("-frontmatter") {
        return;
    }
    let (old, new) = (&file.document, &result.document);
    if finding.span.start < old.body_start() && rule != "missing-section" {
        assert_eq!(old.body(), new.body(), "{context}");
    }
    let named = old.yaml().entries().iter().rfind(|entry| {
        entry.key_span.start <= finding.span.start && finding.span.start < old.body_start()
    });
    let kept = values(old)
        .into_iter()
        .flatten()
        .filter(|(key, _)| key != "description" || !fix.title.ends_with("the description"))
        .filter(|(key, _)| key != "metadata" && named.is_none_or(|named| *key != named.key));
    for (key, value) in kept {
        assert_eq!(
            values(new).as_ref().and_then(|values| values.get(&key)),
            Some(&value),
            "{context}"
        );
    }
    for comment in old.yaml().comments.iter().filter(|comment| **comment != finding.span) {
        assert!(
            new.text.contains(comment.of(&old.text)[1..].trim_start()),
            "loses a comment: {context}"
        );
    }
}

fn prove_suppressions(file: &FileContext, before: &[Finding], finding: &Finding) {
    let document = &file.document;
    for edit in
        [suppress::ignore_here(document, finding), suppress::ignore_in_file(document, finding)]
            .into_iter()
            .flatten()
    {
        let result = file.with_text(apply_edits(file.text(), &[edit]));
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
