//! What was read from the disk, and how it looked then. An event only says where to look again, so
//! a lost or odd event cannot leave a wrong answer for good.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::hash::{BuildHasher, Hash};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::read::{is_on_path, read_item, real_path};
use crate::text::paths;
use crate::workspace::dependencies::Aspect;

/// A file's times advance in ticks, so a second write this soon after the first may not show.
const TICK: Duration = Duration::from_millis(20);

/// A sweep copies this many entries at a time. A copy of all would add a tenth to the memory.
const BATCH: usize = 1024;

/// One thing that was asked about one path.
pub type Query = (Aspect, PathBuf);

#[derive(Default)]
pub struct Ledger {
    entries: Mutex<Entries>,
    has_grown: AtomicBool,
}

#[derive(Default)]
struct Entries {
    /// In the order of their bytes, so that all under a folder lie together.
    answers: BTreeMap<(OsString, Aspect), Fingerprint>,
    /// Where each symlink in a listed folder leads, or would lead if it did not dangle.
    links: BTreeMap<PathBuf, PathBuf>,
}

/// Changes whenever an answer may have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Fingerprint(u64);

impl Fingerprint {
    /// Equal to no real one, so that the next look reports a change.
    const UNSURE: Self = Self(0);

    fn of(value: impl Hash) -> Self {
        Self(FxBuildHasher.hash_one(value).max(1))
    }

    fn now(aspect: Aspect, path: &Path) -> Self {
        match aspect {
            Aspect::Item => Self::of(read_item(path)),
            Aspect::Content => Self::content(fs::metadata(path).ok().as_ref()),
            Aspect::RealPath => Self::of(real_path(path).map(|real| (real.is_dir(), real))),
            Aspect::Program => Self::of(is_on_path(path)),
        }
    }

    /// The fingerprint to record for an answer that is about to be read.
    pub(super) fn settled(aspect: Aspect, path: &Path) -> Self {
        match aspect {
            Aspect::Content => Self::settled_content(fs::metadata(path).ok().as_ref()),
            _ => Self::now(aspect, path),
        }
    }

    pub(super) fn settled_content(metadata: Option<&Metadata>) -> Self {
        let age = metadata.and_then(|metadata| metadata.modified().ok()?.elapsed().ok());
        if age.is_some_and(|age| age < TICK) { Self::UNSURE } else { Self::content(metadata) }
    }

    fn content(metadata: Option<&Metadata>) -> Self {
        Self::of(metadata.map(|metadata| {
            // A copy that keeps the dates still has another inode or change time.
            #[cfg(unix)]
            let identity = {
                use std::os::unix::fs::MetadataExt;
                (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
            };
            #[cfg(not(unix))]
            let identity = metadata.created().ok();
            (metadata.len(), metadata.modified().ok(), identity)
        }))
    }
}

impl Ledger {
    pub(super) fn record(&self, aspect: Aspect, path: &Path, fingerprint: Fingerprint) {
        let mut entries = self.entries.lock();
        let count = entries.answers.len();
        let known = entries.answers.entry((path.into(), aspect)).or_insert(fingerprint);
        // Two readers saw different things, so one of them is stale whatever is there now.
        if *known != fingerprint {
            *known = Fingerprint::UNSURE;
        }
        if entries.answers.len() > count {
            self.has_grown.store(true, Ordering::Relaxed);
        }
    }

    pub(super) fn record_link(&self, link: &Path) {
        self.record(Aspect::RealPath, link, Fingerprint::now(Aspect::RealPath, link));
        let written =
            || Some(paths::normalize(&paths::parent(link).join(fs::read_link(link).ok()?)));
        if let Some(target) = real_path(link).or_else(written) {
            self.entries.lock().links.insert(link.to_path_buf(), target);
        }
    }

    pub(super) fn size(&self) -> usize {
        self.entries.lock().answers.len()
    }

    /// Whether anything new was asked about since the last call.
    pub fn take_growth(&self) -> bool {
        self.has_grown.swap(false, Ordering::Relaxed)
    }

    /// Looks again at the paths that `wanted` chooses, and takes out the answers that are stale.
    pub fn take_stale(&self, wanted: impl Fn(&Path) -> bool) -> Vec<Query> {
        let (mut stale, mut start) = (Vec::new(), Bound::Unbounded);
        loop {
            let entries = self.entries.lock();
            let rest = entries.answers.range((start, Bound::Unbounded));
            let chosen = rest.filter(|((path, _), _)| wanted(Path::new(path))).take(BATCH);
            let chosen: Vec<_> = chosen.map(|(key, known)| (key.clone(), *known)).collect();
            drop(entries);
            let Some((last, _)) = chosen.last() else { return stale };
            start = Bound::Excluded(last.clone());
            stale.extend(self.take_changed(chosen));
        }
    }

    /// The same for the paths in events: all at them, under them and above them, by any spelling.
    pub fn take_stale_near(&self, events: &FxHashSet<PathBuf>) -> Vec<Query> {
        let entries = self.entries.lock();
        let mut spellings: BTreeSet<PathBuf> = events.iter().cloned().collect();
        for (link, target) in &entries.links {
            for (one, other) in [(link, target), (target, link)] {
                let behind = events.iter().filter(|path| paths::is_within(path, one));
                spellings.extend(behind.map(|path| paths::after_move(path, one, other)));
            }
            if target.ancestors().any(|folder| events.contains(folder)) {
                spellings.insert(link.clone());
            }
        }
        let holders: FxHashSet<&Path> =
            spellings.iter().flat_map(|path| path.ancestors()).collect();
        let from = |start: &Path| entries.answers.range((start.into(), Aspect::Item)..);
        let mut chosen = BTreeMap::new();
        for path in holders {
            chosen.extend(from(path).take_while(|((own, _), _)| own == path.as_os_str()));
        }
        for path in &spellings {
            chosen.extend(
                from(&path.join(""))
                    .take_while(|((own, _), _)| paths::is_within(Path::new(own), path)),
            );
        }
        let chosen =
            chosen.into_iter().map(|(key, fingerprint)| (key.clone(), *fingerprint)).collect();
        drop(entries);
        self.take_changed(chosen)
    }

    /// Takes out the answers that `is_needed` does not want to keep.
    pub fn take_unneeded(&self, is_needed: impl Fn(Aspect, &Path) -> bool) -> Vec<Query> {
        let Entries { answers, links } = &mut *self.entries.lock();
        // The links in a folder are part of its listing.
        links.retain(|link, _| is_needed(Aspect::Content, paths::parent(link)));
        let is_needed = |aspect, path: &Path| {
            is_needed(aspect, path) || (aspect == Aspect::RealPath && links.contains_key(path))
        };
        let unneeded =
            answers.extract_if(.., |(path, aspect), _| !is_needed(*aspect, Path::new(path)));
        unneeded.map(|((path, aspect), _)| (aspect, path.into())).collect()
    }

    /// The folders in which a change can make an answer stale. Some may be no folders. The search
    /// ends once it has more than `most`.
    pub(super) fn folders(&self, most: usize) -> FxHashSet<PathBuf> {
        let entries = self.entries.lock();
        let mut folders: FxHashSet<&Path> = FxHashSet::default();
        for (path, aspect) in entries.answers.keys() {
            let path = Path::new(path);
            if *aspect != Aspect::Program {
                folders.insert(paths::parent(path));
            }
            // It may be a folder that was listed.
            if *aspect == Aspect::Content && !paths::is_markdown(path) {
                folders.insert(path);
            }
            if folders.len() > most {
                break;
            }
        }
        folders.extend(entries.links.values().take(most).map(|target| paths::parent(target)));
        folders.into_iter().map(Path::to_path_buf).collect()
    }

    fn take_changed(&self, mut chosen: Vec<((OsString, Aspect), Fingerprint)>) -> Vec<Query> {
        // No lock is held while the disk is read.
        chosen
            .retain(|((path, aspect), known)| Fingerprint::now(*aspect, Path::new(path)) != *known);
        let mut entries = self.entries.lock();
        let mut stale = Vec::new();
        for (key, _) in chosen {
            entries.answers.remove(&key);
            let (aspect, path) = (key.1, PathBuf::from(key.0));
            // A listing says what its links lead to, although its folder does not change with them.
            if aspect == Aspect::RealPath && entries.links.remove(&path).is_some() {
                stale.push((Aspect::Content, paths::parent(&path).to_path_buf()));
            }
            stale.push((aspect, path));
        }
        stale
    }
}
