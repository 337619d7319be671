//! Recognises what must not be uploaded: logins and local settings by name, and keys by content.

use crate::text::paths;
use memchr::memmem;

const LOGIN_NAMES: &str = ".aws .azure .docker .dockercfg .gnupg .kube .ssh .renviron .netrc _netrc .npmrc \
    .pypirc .pgpass .my.cnf .s3cfg .boto .htpasswd .claude.json auth.json cookies.txt \
    cookies.json credentials kubeconfig";
const LOGIN_ENDINGS: [&str; 11] = [
    ".env",
    ".p12",
    ".pfx",
    ".jks",
    ".keystore",
    ".kdbx",
    ".keytab",
    ".tfstate",
    ".tfvars",
    ".ovpn",
    ".token",
];
/// Alone, or before a suffix such as `.prod` or `-local`.
const LOGIN_PREFIXES: [&str; 4] = [".env", ".envrc", ".dev.vars", "client_secret"];
/// As the last word in the name of a data file or a dot file. `tokens` is left out, since design
/// systems use it.
const LOGIN_WORDS: [&str; 9] = [
    "credential",
    "credentials",
    "creds",
    "secret",
    "secrets",
    "token",
    "password",
    "passwords",
    "apikey",
];
const DATA_EXTENSIONS: [&str; 11] =
    ["json", "toml", "yaml", "yml", "ini", "conf", "cfg", "properties", "txt", "csv", "pickle"];
/// As the last word of a name, these mark a file that shows the form, with no real values.
const SAMPLE_WORDS: [&str; 5] = ["example", "sample", "template", "dist", "schema"];
const BACKUP_ENDINGS: [&str; 9] =
    ["~", "#", ".bak", ".backup", ".old", ".orig", ".save", ".swp", ".swo"];
const AGE_PREFIX: &str = "AGE-SECRET-KEY-1";
/// The shortest private key, of Ed25519, has a line of this many characters.
const MIN_KEY_LINE: usize = 64;

/// Why a file or a folder of this lowercase name stays out.
pub fn reason_by_name(name: &str) -> Option<&'static str> {
    let (stem, extension) = paths::split_extension(name);
    let is_data = DATA_EXTENSIONS.contains(&extension);
    let base =
        if is_data { stem } else { name }.replace("api_key", "apikey").replace("api-key", "apikey");
    let last_word = base.rsplit(['.', '-', '_']).next().unwrap_or_default();
    let has_prefix = |prefix: &&str| {
        name.strip_prefix(prefix).is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
    };
    if SAMPLE_WORDS.contains(&last_word) {
        None
    } else if LOGIN_NAMES.split_whitespace().any(|known| name == known)
        || LOGIN_PREFIXES.iter().any(has_prefix)
        || LOGIN_ENDINGS.iter().any(|end| name.ends_with(end))
        || (name.starts_with('.') && name.ends_with("_history"))
        || ((is_data || name.starts_with('.')) && LOGIN_WORDS.contains(&last_word))
    {
        Some("it may hold secrets")
    } else if name.ends_with(".local")
        || name.ends_with(".local.md")
        || name == "local.settings.json"
        || (is_data && stem.ends_with(".local"))
    {
        Some("it holds one person's local settings")
    } else {
        // Vim also puts a dot before the name, and Emacs a `#`.
        let original = BACKUP_ENDINGS.iter().find_map(|end| name.strip_suffix(end))?;
        reason_by_name(original).or_else(|| reason_by_name(original.strip_prefix(['.', '#'])?))
    }
}

/// True for a key file, a saved OAuth login, and any file with a whole key in it. A page that only shows a key's
/// first line does not count.
pub fn has_private_key(bytes: &[u8]) -> bool {
    let is_base64 = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/".contains(byte);
    let has_key_line = |rest: &[u8]| {
        rest[..rest.len().min(400)]
            .split(|byte| !is_base64(byte))
            .any(|run| run.len() >= MIN_KEY_LINE)
    };
    let is_key_header = |at: usize| {
        let rest = &bytes[at..];
        memmem::find(&rest[..rest.len().min(40)], "PRIVATE KEY".as_bytes()).is_some()
            && (bytes[..at].trim_ascii().is_empty() || has_key_line(rest))
    };
    // DER starts with a sequence, and in a private key its first item is the version, 0 or 1.
    let is_der = matches!(
        bytes,
        [0x30, 0x82, _, _, 2, 1, 0 | 1, ..]
            | [0x30, 0x81, _, 2, 1, 0 | 1, ..]
            | [0x30, 0x2e | 0x77, 2, 1, 0 | 1, ..]
    );
    let is_age_key = |at: usize| {
        bytes[at + AGE_PREFIX.len()..].iter().take_while(|byte| is_base64(byte)).count() >= 50
    };
    let is_long_string = |at: usize| {
        let value = bytes[at..].split(|byte| *byte == b'"').nth(3);
        value.is_some_and(|value| value.len() >= MIN_KEY_LINE && !value.contains(&b' '))
    };
    let is_oauth_login = bytes.trim_ascii_start().starts_with(b"{")
        && memmem::find_iter(bytes, "\"refresh_token\"").any(is_long_string);
    is_der
        || is_oauth_login
        || bytes.starts_with(b"PuTTY-User-Key-File-")
        || memmem::find_iter(bytes, "-----BEGIN ").any(is_key_header)
        || memmem::find_iter(bytes, AGE_PREFIX).any(is_age_key)
}
