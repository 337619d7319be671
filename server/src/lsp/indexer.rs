//! Keeps the index up to date on a thread of its own, and with it the report on closed files.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::report::Report;
use super::rounds::Rounds;
use super::state::{IndexerWork, Shared};
use super::view::View;
use crate::host::watch::Monitor;
use crate::host::{self, Disk};
use crate::workspace::dependencies::{Changes, Dependency};
use crate::workspace::{Index, Plan};

/// For a workspace with too many folders to watch, whose editor sends no events.
const FAST_SWEEP: Duration = Duration::from_secs(2);
/// The report pauses this often to take in news.
const SLICE: Duration = Duration::from_millis(50);
/// A stream of changes keeps a core busy for at most one part in this many.
const REST: u32 = 3;

struct Indexer {
    shared: Shared,
    monitor: Monitor,
    index: Arc<Index>,
    report: Report,
    /// Set at first and after a panic: nothing that is known can be trusted.
    must_restart: bool,
    update_took: Duration,
}

pub fn start(shared: Shared) {
    // The walk then runs on this one thread too, and leaves the other cores to the editor.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(8 << 20).build();
    match pool {
        Ok(pool) => pool.spawn(move || run(shared)),
        Err(error) => host::warn(&format!("cannot index the workspace: {error}")),
    }
}

fn run(shared: Shared) {
    host::lower_thread_priority();
    let waker = shared.lock().indexer.clone();
    let monitor = Monitor::new(Arc::default(), waker, FAST_SWEEP);
    let mut indexer = Indexer {
        shared,
        monitor,
        index: Arc::default(),
        report: Report::default(),
        must_restart: true,
        update_took: Duration::ZERO,
    };
    let mut rounds = Rounds::default();
    loop {
        indexer.must_restart = !rounds.run("reading the workspace", || indexer.round());
        if indexer.must_restart || indexer.report.is_done() {
            indexer.shared.lock().end_progress();
            indexer.monitor.wait(indexer.update_took * REST);
        }
    }
}

impl Indexer {
    fn round(&mut self) {
        let mut state = self.shared.lock();
        let IndexerWork { mut changes, has_new_plan, must_restart, closed, waiters } =
            std::mem::take(&mut state.for_indexer);
        let must_restart = must_restart || self.must_restart;
        let (mut view, surveys) = (state.view.clone(), state.surveys.clone());
        let open_skills =
            state.open.values().filter_map(|open| Some(open.skill.as_ref()?.root.clone()));
        let plan = Plan {
            checked: view.snapshot.roots.to_vec(),
            context: open_skills.collect(),
            is_quick: false,
        };
        if must_restart
            && !plan.checked.is_empty()
            && (!state.has_index || view.features.workspace_diagnostics)
        {
            state.begin_progress();
        }
        // Under the same lock as the work, so that no wake-up for later work is used up.
        let news = self.monitor.take_news();
        drop(state);

        if must_restart {
            self.monitor.ledger = Arc::default();
        }
        changes.extend(
            self.monitor
                .take_stale(news)
                .iter()
                .map(|(aspect, path)| Dependency::on(*aspect, path)),
        );
        let ledger = self.monitor.ledger.clone();
        let disk = || Disk::with_ledger(ledger.clone(), surveys.clone());
        view.snapshot.index = self.index.clone();
        let must_update = must_restart
            || has_new_plan
            || (!changes.is_empty() && self.index.is_touched_by(&changes));
        self.update_took = Duration::ZERO;
        if must_update {
            let started = Instant::now();
            view.snapshot.files = Arc::new(disk().dropping_listings());
            self.update(&mut view, &plan, &mut changes, must_restart);
            self.update_took = started.elapsed();
        }
        for waiter in waiters {
            let _ = waiter.send(self.index.clone());
        }

        view.snapshot.files = Arc::new(disk());
        let answered = surveys.update(&view.workspace(), &changes, must_restart);
        if !answered.is_empty() {
            changes.extend(&answered);
            self.shared.lock().invalidate(Arc::new(answered), None);
        }

        if must_update {
            self.report.replan(&view, must_restart);
        }
        self.report.invalidate(&changes, closed);
        self.report.advance(&view, &self.shared, Instant::now() + SLICE);
    }

    /// Adds the lookups that the new index answers otherwise to `changes`.
    fn update(&mut self, view: &mut View, plan: &Plan, changes: &mut Changes, from_scratch: bool) {
        let workspace = view.workspace();
        let index = Arc::new(if from_scratch {
            Index::build(&workspace, plan)
        } else {
            self.index.update(&workspace, plan, changes)
        });
        let lookups = Arc::new(self.index.changes_to(&index));
        changes.extend(lookups.iter());
        let replaced = self.shared.lock().install(index.clone(), lookups);
        drop(replaced);
        (view.snapshot.index, self.index) = (index.clone(), index);
    }
}
