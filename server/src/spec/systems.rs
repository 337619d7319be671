//! Operating systems, as Node and Python name them.

pub const SYSTEMS: [&str; 11] = [
    "darwin", "linux", "win32", "android", "termux", "freebsd", "openbsd", "netbsd", "sunos",
    "aix", "cygwin",
];

pub const OWN_SYSTEM: &str = if cfg!(target_os = "macos") {
    "darwin"
} else if cfg!(windows) {
    "win32"
} else {
    "linux"
};

/// Whether a word in Hermes's `platforms` stands for `system`. The start of its name will do.
pub fn is_platform(word: &str, system: &str) -> bool {
    match word.trim().to_lowercase().as_str() {
        "macos" => system == "darwin",
        "windows" => system == "win32",
        word => system.starts_with(word),
    }
}
