//! Signed skills. A signature covers every byte, so any fix voids it.

use super::context::Context;
use super::finding::Finding;
use super::fix::Applicability;
use crate::text::words::code;

const EXTENSIONS: [&str; 5] = [".sig", ".asc", ".minisig", ".sigstore", ".sigstore.json"];

/// Makes every safe fix unsafe if the skill is signed.
pub fn mark_fixes_unsafe(context: &Context, findings: &mut [Finding]) {
    let fixes = findings.iter_mut().flat_map(|finding| &mut finding.fixes);
    let mut safe = fixes.filter(|fix| fix.applicability == Applicability::Safe).peekable();
    let Some(signature) = safe.peek().and_then(|_| find(context)) else { return };
    for fix in safe {
        *fix = fix.clone().unsafe_because(&format!("voids the signature in {}", code(&signature)));
        fix.voids_signature = true;
    }
}

/// The name of the skill's signature file.
pub fn find(context: &Context) -> Option<String> {
    let listing = context.workspace.files.listing(&context.skill?.root)?;
    let is_signature = |name: &&String| {
        let name = name.to_lowercase();
        // A file such as `.env.asc` is encrypted text.
        let is_hidden = name.starts_with('.') && !name.ends_with(".asc");
        (name.starts_with("skill.") || name.starts_with("model.") || is_hidden)
            && EXTENSIONS.iter().any(|end| name.ends_with(end))
    };
    listing.entries().iter().map(|entry| &entry.name).find(is_signature).cloned()
}
