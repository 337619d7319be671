//! Scans the workspace on a thread of its own: for the catalogue, and if wanted for all diagnostics.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::diagnostics;
use super::progress::Progress;
use super::shared::Shared;
use crate::host::discover::{Found, Pace, discover};
use crate::host::{self, Disk, Scoped};
use crate::model::catalog::Catalog;
use crate::model::reach::Reach;
use crate::model::{Subject, Workspace};
use crate::text::Unit;

/// The longest that a request waits for the catalogue. A slower scan is not waited for at all.
const PATIENCE: Duration = Duration::from_millis(400);
/// Not every editor tells of changes, so scans repeat, for at most this share of the time.
const IDLE_SHARE: u32 = 200;
const IDLE_WHILE_REPORTING: Duration = Duration::from_secs(2);
const IDLE: Duration = Duration::from_secs(15);

pub struct Scanner {
    wake: SyncSender<()>,
    status: Arc<(Mutex<Status>, Condvar)>,
}

#[derive(Default)]
struct Status {
    /// When the scan began that gave the current catalogue.
    catalog_from: Option<Instant>,
    is_slow: bool,
}

impl Scanner {
    pub fn start(shared: Shared) -> Self {
        let (wake, woken) = mpsc::sync_channel(1);
        let status = Arc::new((Mutex::default(), Condvar::new()));
        let worker = Worker { shared, status: status.clone(), has_reported: None };
        std::thread::spawn(move || worker.run(&woken));
        Self { wake, status }
    }

    pub fn nudge(&self) {
        // A full channel means that a scan is already due.
        let _ = self.wake.try_send(());
    }

    /// Waits briefly for a catalogue that is newer than `time`, or for any.
    pub fn await_catalog(&self, time: Option<Instant>) {
        let (status, changed) = &*self.status;
        let is_pending = |status: &mut Status| {
            !status.is_slow && (status.catalog_from.is_none() || status.catalog_from < time)
        };
        let waited = changed.wait_timeout_while(
            status.lock().unwrap_or_else(PoisonError::into_inner),
            PATIENCE,
            is_pending,
        );
        let (mut status, wait) = waited.unwrap_or_else(PoisonError::into_inner);
        status.is_slow |= wait.timed_out();
    }
}

struct Worker {
    shared: Shared,
    status: Arc<(Mutex<Status>, Condvar)>,
    /// Whether the last scan reported diagnostics; `None` before the first.
    has_reported: Option<bool>,
}

impl Worker {
    fn run(mut self, woken: &Receiver<()>) {
        host::lower_thread_priority();
        loop {
            let started = Instant::now();
            self.scan();
            let took = started.elapsed();
            // A stream of events must not keep a core busy.
            std::thread::sleep(if took > PATIENCE { took * 3 } else { took });
            let idle = if self.has_reported == Some(true) { IDLE_WHILE_REPORTING } else { IDLE };
            if woken.recv_timeout(idle.max(took * IDLE_SHARE))
                == Err(RecvTimeoutError::Disconnected)
            {
                return;
            }
        }
    }

    fn scan(&mut self) {
        let started = Instant::now();
        let (roots, buffers, options, reports, unit) = self.shared.with(|state| {
            (
                state.roots.clone(),
                state.buffers.clone(),
                state.options.clone(),
                state.features.workspace_diagnostics,
                state.abilities.unit,
            )
        });
        let is_news = self.has_reported.replace(reports).is_none_or(|had| reports && !had);
        let mut progress = Progress::begin(&self.shared, is_news && !roots.is_empty());
        let disk = Disk::default();
        let workspace = Workspace {
            files: &disk,
            buffers: &buffers,
            roots: &roots,
            catalog: &Catalog::default(),
            options: &options,
        };
        let found = discover(&workspace, &roots, Pace::OneCore);
        let catalog = Arc::new(found.catalog());
        self.install(&catalog, started);
        let mut stale: FxHashSet<PathBuf> =
            self.shared.with(|state| state.published_closed.keys().cloned().collect());
        if reports {
            self.report(
                &Workspace { catalog: &catalog, ..workspace },
                &disk,
                &found,
                unit,
                &mut stale,
                &mut progress,
            );
        }
        stale.iter().for_each(|path| self.shared.with(|state| state.publish_closed(path, &[])));
    }

    fn install(&self, catalog: &Arc<Catalog>, started: Instant) {
        // The old one is compared and freed outside the lock.
        let old = self.shared.with(|state| std::mem::replace(&mut state.catalog, catalog.clone()));
        if old.skills() != catalog.skills() {
            self.shared.with(|state| state.publish_changes());
        }
        let (status, changed) = &*self.status;
        *status.lock().unwrap_or_else(PoisonError::into_inner) =
            Status { catalog_from: Some(started), is_slow: started.elapsed() > PATIENCE };
        changed.notify_all();
    }

    fn report(
        &self,
        workspace: &Workspace,
        disk: &Disk,
        found: &Found,
        unit: Unit,
        stale: &mut FxHashSet<PathBuf>,
        progress: &mut Progress,
    ) {
        let mut publish = |subject: Subject, reach: &Reach| {
            let (path, diagnostics) =
                (&subject.document.path, diagnostics::of(&subject, reach, unit));
            if stale.remove(path) || !diagnostics.is_empty() {
                self.shared.with(|state| state.publish_closed(path, &diagnostics));
            }
        };
        for (done, (skill, files)) in found.skills.iter().enumerate() {
            let (reach, disk) = (Reach::default(), Scoped::new(disk, &skill.root));
            let workspace = Workspace { files: &disk, ..*workspace };
            files
                .iter()
                .filter_map(|file| workspace.subject_in(file, Some(skill.clone())))
                .for_each(|subject| publish(subject, &reach));
            progress.advance(done + 1, found.skills.len());
        }
        let loose = found.loose_files.iter().filter_map(|file| workspace.subject_in(file, None));
        let folders = workspace.roots.iter().flat_map(|root| workspace.folder_subjects(root));
        loose
            .chain(folders.filter(|folder| found.folders.contains(&folder.document.path)))
            .for_each(|subject| publish(subject, &Reach::default()));
    }
}
