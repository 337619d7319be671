//! Operating systems, as Node and Python name them.

pub const SYSTEMS: [&str; 11] = [
    "darwin", "linux", "win32", "android", "termux", "freebsd", "openbsd", "netbsd", "sunos",
    "aix", "cygwin",
];

pub const HOST_OS: &str = if cfg!(target_os = "macos") {
    "darwin"
} else if cfg!(windows) {
    "win32"
} else {
    "linux"
};

/// Whether a value of Hermes's `platforms` matches `system`. A prefix of the system's name matches.
pub fn is_platform(word: &str, system: &str) -> bool {
    match word.trim().to_lowercase().as_str() {
        "macos" => system == "darwin",
        "windows" => system == "win32",
        word => system.starts_with(word),
    }
}
