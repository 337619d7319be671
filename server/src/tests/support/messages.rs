//! Collects the messages and fix titles of all findings in a test, for an `insta` snapshot.

use std::cell::RefCell;
use std::collections::BTreeSet;

use crate::lint::Finding;

thread_local! {
    static MESSAGES: RefCell<BTreeSet<String>> = RefCell::default();
}

/// When the test ends, compares the messages of its findings with the test's snapshot.
macro_rules! snapshot_messages {
    () => {
        let _snapshot = $crate::tests::support::MessageSnapshot::start(|messages| {
            insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
                insta::assert_snapshot!(messages)
            })
        });
    };
}
pub(crate) use snapshot_messages;

pub struct MessageSnapshot {
    compare: fn(String),
}

impl MessageSnapshot {
    pub fn start(compare: fn(String)) -> Self {
        MESSAGES.take();
        Self { compare }
    }
}

impl Drop for MessageSnapshot {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            (self.compare)(MESSAGES.take().into_iter().collect());
        }
    }
}

pub(super) fn record(finding: &Finding) {
    let mut text = format!("{}: {}\n", finding.rule.name, finding.message);
    for fix in &finding.fixes {
        text += &format!("  {:?} fix: {}\n", fix.applicability, fix.title);
    }
    MESSAGES.with_borrow_mut(|messages| messages.insert(text));
}
