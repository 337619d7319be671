//! Defers Ctrl+C and other signals until the files that are being written are whole.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;
use signal_hook::{flag, low_level};

struct Signals {
    is_idle: Arc<AtomicBool>,
    /// The deferred signal, or 0.
    pending: Arc<AtomicUsize>,
}

static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
    let signals = Signals { is_idle: Arc::new(true.into()), pending: Arc::default() };
    // A closed terminal lets the run finish. Ending it would also end a run under `nohup`.
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGHUP, Arc::default());
    for &signal in signal_hook::consts::TERM_SIGNALS {
        // Without a handler, the signal ends the process at once, as it would anyway.
        // The signal is recorded first, so that a writer on another thread cannot miss it.
        let _ = flag::register_usize(signal, signals.pending.clone(), signal as usize);
        let _ = flag::register_conditional_default(signal, signals.is_idle.clone());
    }
    signals
});

/// Only one thread writes at a time, so that no temporary file is left when a signal ends the process.
pub fn deferred<T>(write: impl FnOnce() -> T) -> T {
    static WRITING: Mutex<()> = Mutex::new(());
    let _alone = WRITING.lock();
    SIGNALS.is_idle.store(false, SeqCst);
    end_if_interrupted();
    let result = write();
    SIGNALS.is_idle.store(true, SeqCst);
    end_if_interrupted();
    result
}

fn end_if_interrupted() {
    if let signal @ 1.. = SIGNALS.pending.load(SeqCst) {
        let _ = low_level::emulate_default_handler(signal as i32);
    }
}
