//! Waits until something in a `Ledger` is stale. Events come from the editor and from our own
//! watches; what neither would announce is found by looking at everything now and then.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use notify::{Config, ErrorKind, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::{Condvar, Mutex, MutexGuard};
use rustc_hash::FxHashSet;

use super::ledger::{Ledger, Query};

/// Far below any system's allowance, whatever the size of the workspace.
const MOST_WATCHES: usize = 512;
/// Paths that may be folders to watch. With more, there are too many folders in any case.
const MOST_CANDIDATES: usize = 8 * MOST_WATCHES;
/// Lets a burst of events, such as a checkout, cause one update.
const SETTLE: Duration = Duration::from_millis(25);
/// Between sweeps while events are to be expected. A network mount may send none.
const SLOW_SWEEP: Duration = Duration::from_secs(5);
/// The pause after a sweep is at least this many times as long as the sweep.
const REST_WITH_EVENTS: u32 = 200;
const REST_WITHOUT_EVENTS: u32 = 40;

pub(crate) struct Monitor {
    pub ledger: Arc<Ledger>,
    waker: Waker,
    watches: Watches,
    /// Between sweeps while they are the only way to see some changes.
    fast_sweep: Duration,
    last_sweep: Instant,
    sweep_took: Duration,
}

/// How other threads reach a `Monitor`.
#[derive(Clone, Default)]
pub(crate) struct Waker(Arc<(Mutex<Inbox>, Condvar)>);

#[derive(Default)]
struct Inbox {
    is_woken: bool,
    events: FxHashSet<PathBuf>,
    wants_sweep: bool,
    editor_watches: bool,
}

pub(crate) struct News {
    events: FxHashSet<PathBuf>,
    wants_sweep: bool,
}

impl Waker {
    pub fn wake(&self) {
        self.send(|_| {});
    }

    /// Something may have happened at these paths.
    pub fn report(&self, paths: impl IntoIterator<Item = PathBuf>) {
        self.send(|inbox| inbox.events.extend(paths));
    }

    /// Asks for a look at everything, at once.
    pub fn sweep(&self) {
        self.inbox().wants_sweep = true;
        self.0.1.notify_one();
    }

    /// The editor has shown that it watches the disk, so sweeps can be rare.
    pub fn trust_editor(&self) {
        self.inbox().editor_watches = true;
    }

    fn send(&self, fill: impl FnOnce(&mut Inbox)) {
        let mut inbox = self.inbox();
        fill(&mut inbox);
        if !std::mem::replace(&mut inbox.is_woken, true) {
            self.0.1.notify_one();
        }
    }

    fn inbox(&self) -> MutexGuard<'_, Inbox> {
        self.0.0.lock()
    }

    fn wait_while(
        &self,
        timeout: Duration,
        goes_on: impl FnMut(&mut Inbox) -> bool,
    ) -> MutexGuard<'_, Inbox> {
        let mut inbox = self.inbox();
        self.0.1.wait_while_for(&mut inbox, goes_on, timeout);
        inbox
    }
}

impl Monitor {
    pub fn new(ledger: Arc<Ledger>, waker: Waker, fast_sweep: Duration) -> Self {
        let watches = Watches::new(waker.clone());
        Self {
            ledger,
            waker,
            watches,
            fast_sweep,
            last_sweep: Instant::now(),
            sweep_took: Duration::ZERO,
        }
    }

    /// Blocks until it is woken or a sweep is due, and then for `rest` unless a sweep is asked for.
    pub fn wait(&mut self, rest: Duration) {
        self.watches.follow(&self.ledger);
        let until_sweep = self.sweep_due().saturating_duration_since(Instant::now());
        if self
            .waker
            .wait_while(until_sweep, |inbox| !inbox.is_woken && !inbox.wants_sweep)
            .is_woken
        {
            drop(self.waker.wait_while(rest.max(SETTLE), |inbox| !inbox.wants_sweep));
        }
    }

    /// Empties the inbox, so that whatever comes later wakes the monitor again.
    pub fn take_news(&self) -> News {
        let mut inbox = self.waker.inbox();
        inbox.is_woken = false;
        News {
            events: std::mem::take(&mut inbox.events),
            wants_sweep: std::mem::take(&mut inbox.wants_sweep),
        }
    }

    /// The answers that have gone stale, as far as the news or a sweep that is due can tell.
    pub fn take_stale(&mut self, News { mut events, wants_sweep }: News) -> Vec<Query> {
        self.watches.drop_within(&events);
        events.extend(std::mem::take(&mut self.watches.added));
        let started = Instant::now();
        if !wants_sweep && started < self.sweep_due() {
            return self.ledger.take_stale_near(&events);
        }
        let stale = self.ledger.take_stale(|_| true);
        (self.last_sweep, self.sweep_took) = (Instant::now(), started.elapsed());
        stale
    }

    fn sweep_due(&self) -> Instant {
        if self.watches.is_complete || self.waker.inbox().editor_watches {
            return self.last_sweep + SLOW_SWEEP.max(self.sweep_took * REST_WITH_EVENTS);
        }
        self.last_sweep + self.fast_sweep.max(self.sweep_took * REST_WITHOUT_EVENTS)
    }
}

struct Watches {
    watcher: Option<RecommendedWatcher>,
    waker: Waker,
    folders: FxHashSet<PathBuf>,
    /// Newly watched, and so to be looked at once: a change may have come before the watch.
    added: Vec<PathBuf>,
    /// Every folder that matters is watched.
    is_complete: bool,
    /// The size of the ledger when it last had too many folders to watch.
    too_many_at: Option<usize>,
}

impl Watches {
    fn new(waker: Waker) -> Self {
        let events = waker.clone();
        let on_event = move |event: notify::Result<Event>| match event {
            Ok(event) if !event.need_rescan() => events.report(event.paths),
            _ => events.sweep(),
        };
        // Our own reads must not count as events.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        // Windows cannot rename a folder above a watch, and macOS allows few. There the editor's
        // events and sweeps must do.
        let start = || RecommendedWatcher::new(on_event, config).inspect_err(warn).ok();
        let watcher = if cfg!(target_os = "linux") { start() } else { None };
        Self {
            watcher,
            waker,
            folders: FxHashSet::default(),
            added: Vec::new(),
            is_complete: false,
            too_many_at: None,
        }
    }

    fn follow(&mut self, ledger: &Ledger) {
        let Some(watcher) = &mut self.watcher else { return };
        if self.too_many_at.is_some_and(|size| ledger.size() >= size) {
            return;
        }
        let mut wanted = ledger.folders(MOST_CANDIDATES);
        self.is_complete = wanted.len() <= MOST_CANDIDATES;
        // Folders such as `/tmp` are busy, and a config file seldom appears in one.
        wanted.retain(|folder| {
            self.is_complete
                && folder.components().count() > 2
                && (self.folders.contains(folder) || folder.is_dir())
        });
        if wanted.len() > MOST_WATCHES {
            self.is_complete = false;
            wanted.clear();
        }
        self.too_many_at = if self.is_complete { None } else { Some(ledger.size()) };
        for folder in self.folders.extract_if(|folder| !wanted.contains(folder)) {
            let _ = watcher.unwatch(&folder);
        }
        for folder in wanted {
            if self.folders.contains(&folder) {
                continue;
            }
            match watcher.watch(&folder, RecursiveMode::NonRecursive) {
                Ok(()) => {
                    self.added.push(folder.clone());
                    self.folders.insert(folder);
                }
                Err(error) if matches!(error.kind, ErrorKind::MaxFilesWatch) => {
                    warn(&error);
                    (self.watcher, self.is_complete) = (None, false);
                    return;
                }
                // It is gone again, or cannot be read.
                Err(_) => {}
            }
        }
        if !self.added.is_empty() {
            self.waker.wake();
        }
    }

    /// A folder that an event names may have been replaced, which its old watch knows nothing of.
    fn drop_within(&mut self, events: &FxHashSet<PathBuf>) {
        let Some(watcher) = &mut self.watcher else { return };
        let is_named = |folder: &Path| folder.ancestors().any(|holder| events.contains(holder));
        for folder in self.folders.extract_if(|folder| is_named(folder)) {
            let _ = watcher.unwatch(&folder);
        }
    }
}

fn warn(error: &notify::Error) {
    super::warn(&format!("cannot watch files ({error}); polling instead"));
}
