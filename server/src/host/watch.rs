//! Keeps a `Disk` fresh. Only the folders that open documents depend on are watched, and an event
//! is no more than a reason to look again, so a lost or odd event cannot leave a wrong answer.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use notify::{Config, ErrorKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use rustc_hash::FxHashSet;

use super::disk::{Disk, EVERYTHING};

/// Far below any system's allowance, whatever the size of the workspace.
const MOST_WATCHES: usize = 512;
/// Lets a burst of events, such as a checkout, cause one refresh.
const SETTLE: Duration = Duration::from_millis(25);
/// For what no event announces: network mounts, and folders beyond `MOST_WATCHES`.
const POLL: Duration = Duration::from_secs(2);
const POLL_WITHOUT_EVENTS: Duration = Duration::from_millis(400);
/// Unprompted, a folder of skills is reread for at most this share of the time.
const IDLE_SHARE: u32 = 200;

pub struct Watch {
    wake: SyncSender<()>,
}

impl Watch {
    /// Calls `on_change` from another thread whenever `disk` has newer answers.
    pub fn start(disk: Arc<Disk>, on_change: impl Fn() + Send + 'static) -> Self {
        let (wake, woken) = mpsc::sync_channel(1);
        let events = wake.clone();
        std::thread::spawn(move || run(&disk, &woken, events, &on_change));
        Self { wake }
    }

    /// Asks for a look at the disk, and for watches on what was newly consulted.
    pub fn nudge(&self) {
        // A full channel means that a look is already due.
        let _ = self.wake.try_send(());
    }
}

fn run(disk: &Disk, woken: &Receiver<()>, events: SyncSender<()>, on_change: &dyn Fn()) {
    let mut watches = Watches::new(events);
    let mut siblings_due = Instant::now();
    loop {
        let is_prompted = match woken.recv_timeout(if watches.is_degraded {
            POLL_WITHOUT_EVENTS
        } else {
            POLL
        }) {
            Ok(()) => true,
            Err(RecvTimeoutError::Timeout) => false,
            Err(RecvTimeoutError::Disconnected) => return,
        };
        if is_prompted {
            std::thread::sleep(SETTLE);
            let _ = woken.try_recv();
        }
        // Watching first means that no change falls between the look and the watch.
        watches.follow(disk.consulted_folders(MOST_WATCHES));
        let mut is_changed = disk.refresh_files(EVERYTHING);
        if is_changed {
            on_change();
        }
        if is_prompted || Instant::now() >= siblings_due {
            let started = Instant::now();
            if disk.refresh_siblings() {
                is_changed = true;
                on_change();
            }
            siblings_due = Instant::now() + started.elapsed() * IDLE_SHARE;
        }
        if is_changed {
            watches.renew();
        }
    }
}

struct Watches {
    watcher: Option<RecommendedWatcher>,
    wake: SyncSender<()>,
    folders: FxHashSet<PathBuf>,
    is_degraded: bool,
}

impl Watches {
    fn new(wake: SyncSender<()>) -> Self {
        let events = wake.clone();
        // Our own reads must not count as events.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let watcher =
            RecommendedWatcher::new(move |_| events.try_send(()).unwrap_or_default(), config);
        let mut watches =
            Self { watcher: None, wake, folders: FxHashSet::default(), is_degraded: false };
        watches.watcher = watcher.inspect_err(|error| watches.degrade(error)).ok();
        watches
    }

    fn follow(&mut self, mut wanted: FxHashSet<PathBuf>) {
        let Some(watcher) = &mut self.watcher else { return };
        for folder in self.folders.difference(&wanted) {
            let _ = watcher.unwatch(folder);
        }
        // One that does not exist yet is tried again next time.
        let mut refusal = None;
        wanted.retain(|folder| {
            if self.folders.contains(folder) {
                return true;
            }
            match watcher.watch(folder, RecursiveMode::NonRecursive) {
                Ok(()) => return true,
                Err(error) if matches!(error.kind, ErrorKind::MaxFilesWatch) => {
                    refusal = Some(error)
                }
                Err(_) => {}
            }
            false
        });
        refusal.iter().for_each(|error| self.degrade(error));
        self.folders = wanted;
    }

    /// A folder may have been replaced, which an old watch knows nothing of.
    fn renew(&mut self) {
        self.follow(FxHashSet::default());
        let _ = self.wake.try_send(());
    }

    fn degrade(&mut self, error: &notify::Error) {
        if !std::mem::replace(&mut self.is_degraded, true) {
            tracing::warn!(
                "cannot watch files ({error}); polling every {POLL_WITHOUT_EVENTS:?} instead"
            );
        }
    }
}
