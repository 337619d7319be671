//! Recognises what must not be uploaded: logins and local settings by name, and keys by content.

use memchr::memmem;

const LOGIN_NAMES: &str = ".aws .azure .docker .gnupg .kube .ssh .secrets .env .envrc .dev.vars \
    .netrc _netrc .npmrc .pypirc .pgpass .my.cnf .s3cfg .boto .git-credentials .htpasswd \
    .vault-token .claude.json .credentials.json credentials auth.json token.json token.pickle \
    cookies.txt cookies.json kubeconfig terraform.tfvars";
const LOGIN_ENDINGS: [&str; 11] = [
    ".env",
    ".p12",
    ".pfx",
    ".jks",
    ".keystore",
    ".kdbx",
    ".keytab",
    ".tfstate",
    ".ovpn",
    "_history",
    ".token",
];
/// With one of `SETTINGS_EXTENSIONS`, a name that starts so holds logins.
const LOGIN_STEMS: [&str; 4] = ["credentials.", "secrets.", ".secrets.", "client_secret"];
const SETTINGS_EXTENSIONS: [&str; 7] =
    [".json", ".toml", ".yaml", ".yml", ".ini", ".conf", ".properties"];
/// A file with one of these among the parts of its name shows the form, with no real values.
const SAMPLE_WORDS: [&str; 5] = ["example", "sample", "template", "dist", "schema"];
const BACKUP_ENDINGS: [&str; 9] =
    ["~", "#", ".bak", ".backup", ".old", ".orig", ".save", ".swp", ".swo"];
const AGE_PREFIX: &str = "AGE-SECRET-KEY-1";
/// The shortest private key, of Ed25519, has a line of this many characters.
const MIN_KEY_LINE: usize = 64;

/// Why a file or a folder of this lowercase name stays out.
pub fn reason_by_name(name: &str) -> Option<&'static str> {
    let is_settings = SETTINGS_EXTENSIONS.iter().any(|end| name.ends_with(end));
    if name.split(['.', '-', '_']).any(|part| SAMPLE_WORDS.contains(&part)) {
        None
    } else if LOGIN_NAMES.split_whitespace().any(|known| name == known)
        || name.starts_with(".env.")
        || LOGIN_ENDINGS
            .iter()
            .any(|end| name.ends_with(end) && (*end != "_history" || name.starts_with('.')))
        || (is_settings && LOGIN_STEMS.iter().any(|stem| name.starts_with(stem)))
    {
        Some("it may hold secrets")
    } else if name.ends_with(".local")
        || (name.contains(".local.") && (is_settings || name.ends_with(".md")))
    {
        Some("it holds one person's local settings")
    } else {
        // Vim also puts a dot before the name, and Emacs a `#`.
        let original = BACKUP_ENDINGS.iter().find_map(|end| name.strip_suffix(end))?;
        reason_by_name(original).or_else(|| reason_by_name(original.strip_prefix(['.', '#'])?))
    }
}

/// True for a key file, and for any file with a whole key in it. A page that only shows a key's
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
    is_der
        || bytes.starts_with(b"PuTTY-User-Key-File-")
        || memmem::find_iter(bytes, "-----BEGIN ").any(is_key_header)
        || memmem::find_iter(bytes, AGE_PREFIX).any(is_age_key)
}
