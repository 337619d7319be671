use crate::lint::rules::prelude::*;
use crate::text::paths;

pub static RULE: Rule = Rule {
    name: "unportable-file-name",
    level: Level::Warning,
    aliases: &[],
    summary: "A bundled file has a name that Windows does not allow.",
    explanation: "Git then fails to check out the repository there. Windows refuses `< > : \" | ? * \\`, \
                  a dot or a space at the end, and device names such as `aux` and `con`.",
    fix: None,
    example: None,
    scope: Scope::Skill(check),
};

fn check(context: &SkillContext, out: &mut FindingSink) {
    let path = paths::relative(&context.skill.root, context.path);
    if let Some(name) = path.split('/').find(|name| is_refused(name)) {
        let message = format!(
            "Windows does not allow the name {}, so a clone of this repository fails there",
            code(name)
        );
        out.add_at_start(message).help("Rename it");
    }
}

fn is_refused(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).as_bytes();
    let is_device = match stem {
        [device @ .., b'1'..=b'9'] => {
            [b"com", b"lpt"].iter().any(|known| device.eq_ignore_ascii_case(*known))
        }
        _ => [b"con", b"prn", b"aux", b"nul"].iter().any(|known| stem.eq_ignore_ascii_case(*known)),
    };
    is_device
        || name.contains(['<', '>', ':', '"', '|', '?', '*', '\\'])
        || name.ends_with(['.', ' '])
}
