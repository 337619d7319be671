//! Rechecks open documents after something that they depend on has changed, beside the typing.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::diagnostics;
use super::rounds::Rounds;
use super::state::Shared;
use crate::host::watch::Monitor;

/// For when the system refuses to watch the folders.
const FAST_SWEEP: Duration = Duration::from_millis(400);

pub fn start(shared: Shared) {
    std::thread::spawn(move || {
        let state = shared.lock();
        let (ledger, waker) = (state.ledger.clone(), state.refresher.clone());
        drop(state);
        let mut monitor = Monitor::new(ledger, waker, FAST_SWEEP);
        let mut rounds = Rounds::default();
        loop {
            monitor.wait(Duration::ZERO);
            rounds.run("rechecking open files", || {
                let stale = monitor.take_stale(monitor.take_news());
                let mut state = shared.lock();
                state.forget(stale);
                let due: Vec<PathBuf> = state.stale.iter().cloned().collect();
                drop(state);
                for path in due {
                    recheck(&shared, path);
                }
            });
        }
    });
}

fn recheck(shared: &Shared, path: PathBuf) {
    let mut state = shared.lock();
    if !state.stale.remove(&path) {
        return;
    }
    state.changes_during_recheck = Some(Vec::new());
    let view = state.view_from(&path);
    drop(state);

    let (diagnostics, dependencies) = diagnostics::check(&view);

    let mut state = shared.lock();
    let recent = state.changes_during_recheck.take().unwrap_or_default();
    let Some(open) = state.open.get_mut(&path) else { return };
    // An edit since then has had a check of its own.
    if !view
        .snapshot
        .buffers
        .get(&view.place)
        .is_some_and(|buffer| Arc::ptr_eq(&buffer.document, &open.document))
    {
        return;
    }
    let is_outdated = recent.iter().any(|changes| dependencies.are_touched_by(changes));
    diagnostics::publish_if_changed(open, &diagnostics);
    open.dependencies = dependencies;
    if is_outdated {
        state.stale.insert(path);
        state.refresher.wake();
    }
}
