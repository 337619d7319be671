//! Texts and paths that many tests share. The tests inside the crate include this file too.

pub const SKILL: &str = "skills/tides/SKILL.md";
pub const CLAUDE_SKILL: &str = ".claude/skills/tides/SKILL.md";
pub const PLUGIN: &str = ".claude-plugin/plugin.json";
pub const MARKETPLACE: &str = ".claude-plugin/marketplace.json";
pub const BARE_PLUGIN: &str = r#"{ "name": "sea" }"#;
pub const NONE: [&str; 0] = [];
pub const FOR_CLAUDE: (&str, &str) = ("skill-lsp.toml", "targets = [\"claude-code\"]");
#[cfg(unix)]
pub const SCRIPT: (&str, &str) = ("skills/tides/scripts/ebb.sh", "#!/usr/bin/env bash\necho low\n");
/// Links into skills, four of them broken, among other paths.
pub const README: &str = "[a](skills/ebb/) [b](skills/tides/a.md) [c](old/skills/x/SKILL.md) [d](skills/tides/SKILL.md#no)\n\
                  [e](docs/gone.md) [f](docs/skills/page) `skills/ebb/SKILL.md` [g](skills/tides) [h](#none) [i](notes/a.txt) /tides";
pub const TABLES: (&str, &str) = (
    "skills/tides/references/tables.md",
    "# Tables\n\nOne row a day.\n\n## Heights\n\nIn metres.\n",
);

/// A valid skill with these further lines of frontmatter, and this body.
pub fn skill(fields: &str, body: &str) -> String {
    named_skill("tides", fields, body)
}

pub fn named_skill(name: &str, fields: &str, body: &str) -> String {
    let gap = if fields.is_empty() { "" } else { "\n" };
    let topic = if name == "tides" { "tide" } else { name };
    format!("---\nname: {name}\ndescription: Use for {topic} data.\n{fields}{gap}---\n{body}")
}

/// A skill with exactly this frontmatter.
pub fn frontmatter(yaml: &str) -> String {
    format!("---\n{yaml}\n---\nBody.\n")
}

/// A skill with this YAML as its description.
pub fn described(value: &str) -> String {
    frontmatter(&format!("name: tides\ndescription: {value}"))
}

/// A valid skill with these further lines of frontmatter.
pub fn with_fields(fields: &str) -> String {
    skill(fields, "Body.\n")
}

pub const TOOL: &str = "tools/index.py";

/// A program that handles frontmatter, with this line of code.
pub fn script(use_of_key: &str) -> String {
    format!("# Reads the frontmatter of each SKILL.md, with its metadata.\n{use_of_key}\n")
}

/// Every offset where an editor can put the cursor.
pub fn cursor_offsets(text: &str) -> Vec<usize> {
    (0..=text.len())
        .filter(|&at| {
            text.is_char_boundary(at)
                && !(text[..at].ends_with('\r') && text[at..].starts_with('\n'))
        })
        .collect()
}

/// The first example in `docs/configuration.md`, and that in `docs/house-rules.md`.
pub fn documented_configs() -> [String; 2] {
    let pages = [
        include_str!("../../../../docs/configuration.md"),
        include_str!("../../../../docs/house-rules.md"),
    ];
    pages.map(|page| {
        page.replace("\r\n", "\n")
            .split("```toml\n")
            .nth(1)
            .unwrap()
            .split("```")
            .next()
            .unwrap()
            .into()
    })
}
