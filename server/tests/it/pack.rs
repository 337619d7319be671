//! `skill-lsp pack`.

use std::fs::{self, File};
use std::io::Read;

use serde_json::json;
use zip::ZipArchive;

use crate::support::{Project, Run, SKILL, TABLES, named_skill, skill};

fn open(project: &Project) -> ZipArchive<File> {
    ZipArchive::new(File::open(project.path("tides.zip")).unwrap()).unwrap()
}

fn packed_text(project: &Project, path: &str) -> String {
    let mut text = String::new();
    open(project).by_name(&format!("tides/{path}")).unwrap().read_to_string(&mut text).unwrap();
    text
}

/// The paths in one list of the JSON report, relative to the skill.
fn listed(run: &Run, list: &str) -> Vec<String> {
    let mut paths = Vec::new();
    for entry in run.json()["pack"][list].as_array().unwrap() {
        paths.push(entry["path"].as_str().unwrap().strip_prefix("tides/").unwrap().to_string());
    }
    paths
}

#[track_caller]
fn assert_refused(project: &Project, words: &str) {
    project.write("tides.zip", "");
    let before = project.files();
    let run = project.run("pack skills/tides");
    assert!(run.status == 1 && (run.stdout.clone() + &run.stderr).contains(words), "{run:?}");
    let json = project.run("pack skills/tides --json").json();
    assert_eq!((&json["status"], &json["pack"]["output"]), (&json!("failed"), &json!(null)));
    assert_eq!((project.read("tides.zip"), project.files()), (String::new(), before));
}

#[test]
fn what_stays_out_is_listed() {
    let project = Project::new(&[(SKILL, &skill("", "Body.\n")), (".gitignore", "*.log\n")]);
    let kept = [".env.example", "SKILL.md", "assets/evals/a.txt", "assets/marée.txt"];
    let dropped = [
        ".DS_Store",
        ".env",
        ".env.local",
        "a.log",
        "evals/SKILL.md",
        "node_modules/a.js",
        "scripts/__pycache__/a.pyc",
    ];
    for path in kept.iter().chain(&dropped).filter(|path| **path != "SKILL.md") {
        project.write(&format!("skills/tides/{path}"), "");
    }
    let run = project.run("pack tides --json");
    assert_eq!(listed(&run, "files"), kept, "{run:?}");
    assert_eq!(
        listed(&run, "leftOut").join(" "),
        ".DS_Store .env .env.local a.log evals/ node_modules/ scripts/__pycache__/"
    );
    assert_eq!(open(&project).len(), kept.len());
    assert_eq!(packed_text(&project, "assets/marée.txt"), "");
    assert!(project.run("pack tides").stdout.contains("tides/a.log: git ignores it"));
}

#[test]
fn secrets_stay_out_of_a_skill_that_git_ignores() {
    let project = Project::new(&[
        ("../.gitconfig", "[core]\nexcludesFile = ~/ignored\n"),
        ("../ignored", "*.p12\n"),
        (".git/info/exclude", "*.key\n"),
        (".claude/skills/tides/.gitignore", "!public.*\n"),
        (".claude/skills/tides/SKILL.md", &skill("", "Body.\n")),
    ]);
    let secrets = [".envrc", "a.key", "a.p12", "keys/a.pem", "prod.env"];
    for path in secrets.iter().chain(&["keys/a.txt", "public.key", "public.pem"]) {
        project.write(&format!(".claude/skills/tides/{path}"), "");
    }
    for pattern in ["", ".claude/", ".claude/**", "tides", "*"] {
        project.write(".gitignore", format!("*.pem\n{pattern}\n"));
        let run = project.run("pack .claude/skills/tides --json");
        assert_eq!(listed(&run, "leftOut"), secrets, "{pattern}");
    }
}

#[test]
fn the_bytes_stay_the_same_even_with_the_zip_inside_the_skill() {
    let project = Project::new(&[(SKILL, &skill("", "Body.\n")), TABLES]);
    let pack = || {
        assert_eq!(project.run("pack tides --output skills/tides/dist/a.zip").status, 0);
        fs::read(project.path("skills/tides/dist/a.zip")).unwrap()
    };
    let first = pack();
    let file = File::options().write(true).open(project.path(TABLES.0)).unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    assert_eq!(first, pack());
}

#[test]
fn refused_fields_move_in_the_zip_only() {
    let fields = "version: 1.10\ndisable-model-invocation: true\nhooks:\n  Stop: []\nmetadata:\n  \
                  tags: [sea, moon]\n  version: '1.10'";
    let source = skill(fields, "Body.\n");
    let config = "allowed-fields = ['version']\nexclude = ['skills/tides/**']";
    let project = Project::new(&[(SKILL, &source), ("skill-lsp.toml", config)]);
    assert_refused(&project, "add `--drop hooks`");
    let run = project.run("pack skills/tides --json --drop hooks,disable-model-invocation");
    assert_eq!(run.findings(), [""; 0], "{run:?}");
    assert_eq!(
        run.json()["pack"]["moved"],
        json!(["version", "disable-model-invocation", "hooks"])
    );
    assert_eq!(project.read(SKILL), source);

    let text = packed_text(&project, "SKILL.md");
    assert!(text.contains("  tags: \"sea, moon\"\n"), "{text}");
    let unpacked = Project::new(&[(SKILL, &text)]);
    assert_eq!(unpacked.run("check --strict --target claude-ai --json").findings(), [""; 0]);

    project.write(SKILL, skill("disable-model-invocation: false", "Body.\n"));
    assert_eq!(project.run("pack skills/tides --json").json()["status"], "passed");
}

#[test]
fn a_change_to_a_signed_skill_is_reported() {
    let project = Project::new(&[("skills/tides/skill.oms.sig", "")]);
    for (fields, voided) in [("author: x", Some("skill.oms.sig")), ("", None)] {
        project.write(SKILL, skill(fields, "Body.\n"));
        assert_eq!(
            project.run("pack tides --json").json()["pack"]["voidedSignature"],
            json!(voided)
        );
        let run = project.run("pack tides");
        assert_eq!((run.status, run.stdout.contains("voids the signature")), (0, voided.is_some()));
    }
}

#[test]
fn only_the_packed_files_are_checked() {
    let project =
        Project::new(&[(SKILL, &skill("", "Read [it](references/tables.md).\n")), TABLES]);
    project.write(".gitignore", "references/\n");
    assert_refused(&project, "stays out of the zip with `references`: git ignores it");

    project.write(".gitignore", "");
    project.write(TABLES.0, "See [the cases](../evals/a.md).\n");
    project.write("skills/tides/evals/a.md", "");
    assert_refused(&project, "stays out of the zip");

    project.write(TABLES.0, TABLES.1);
    project.write("shared.md", "");
    project.write(SKILL, skill("", "Read [it](../../shared.md).\n"));
    assert_refused(&project, "`../../shared.md` lies outside the skill");
}

#[test]
fn a_level_applies_but_silences_no_refusal() {
    let project = Project::new(&[(SKILL, &skill("", &"A line.\n".repeat(600)))]);
    assert_refused(&project, "body-size");
    let config = "[rules]\nbody-size = 'off'\nunknown-field = 'off'\nclient-rejects = 'off'\n";
    project.write("skill-lsp.toml", config);
    assert_eq!(project.run("pack tides").status, 0);
    project.write(SKILL, skill("version: one\nmetadata:\n  version: two", "Body.\n"));
    assert_refused(&project, "client-rejects");
    for (field, refusal) in [("off", "warning"), ("warning", "off"), ("warning", "warning")] {
        let config = format!("[rules]\nunknown-field = '{field}'\nclient-rejects = '{refusal}'");
        project.write("skill-lsp.toml", config);
        let found = project.run("pack tides --json").findings();
        assert_eq!(found, ["tides/SKILL.md client-rejects error"], "{field} {refusal}");
    }
}

#[test]
fn an_override_applies_to_the_files_that_it_names() {
    let text = skill("", "[a](references/a[1].md) [b](references/no.md)\n");
    let page = ("skills/tides/references/a[1].md", "[b](references/no.md)\n");
    let project = Project::new(&[(SKILL, &text), page]);
    for (glob, left) in [(SKILL, "references/a[1].md"), ("skills/tides/references/**", "SKILL.md")]
    {
        let config = format!("[[overrides]]\npaths = ['{glob}']\nrules.broken-reference = 'off'");
        project.write("skill-lsp.toml", config);
        let found = project.run("pack tides --json").findings();
        assert!(found.len() == 1 && found[0].starts_with(&format!("tides/{left} ")), "{found:?}");
    }
}

#[test]
fn a_second_skill_or_too_many_bytes_are_refused() {
    let project = Project::new(&[(SKILL, &skill("", "Body.\n"))]);
    let large = project.path("skills/tides/chart.bin");
    File::create(&large).unwrap().set_len(30_000_000).unwrap();
    assert_refused(&project, "the largest file is `chart.bin`");
    fs::remove_file(large).unwrap();
    project.write("skills/tides/moon/SKILL.md", named_skill("moon", "", "Body.\n"));
    assert_refused(&project, "`moon/SKILL.md`");
}

#[test]
fn a_skill_outside_the_workspace_is_packed() {
    let project = Project::new(&[("../tides/SKILL.md", &skill("", "Body.\n"))]);
    assert_eq!(project.run("pack ../tides").status, 0);
    assert_eq!(packed_text(&project, "SKILL.md"), skill("", "Body.\n"));
}

#[test]
fn a_skill_may_have_the_name_of_a_client() {
    let project = Project::new(&[("skills/codex/SKILL.md", &named_skill("codex", "", "Body.\n"))]);
    assert_eq!(project.run("pack --target claude-ai codex").status, 0);
}

#[test]
fn bad_arguments_change_nothing() {
    let source = skill("", "Body.\n");
    let project = Project::new(&[(SKILL, &source)]);
    for arguments in ["tide", "tides --output skills", "tides --output skills/tides/SKILL.md"] {
        let run = project.run(&format!("pack {arguments}"));
        assert!(run.status == 2 && run.stderr.starts_with("error"), "{run:?}");
    }
    assert_eq!((project.files(), project.read(SKILL)), (vec![SKILL.into()], source));
}

#[test]
fn the_output_replaces_no_source() {
    let project = Project::new(&[(SKILL, &skill("", "Body.\n"))]);
    project.write("skills/moon/SKILL.md", named_skill("moon", "", "Body.\n"));
    project.write("README.md", "");
    for output in ["skills/tides/assets/sample.zip", "moon.skill", "moon.skill", "dist/"] {
        assert_eq!(project.run(&format!("pack moon -o {output}")).status, 0, "{output}");
    }
    assert!(project.path("dist/moon.zip").is_file());
    for output in ["skills/moon/SKILL.md", "README.md", "skills/tides/assets/sample.zip"] {
        let before = fs::read(project.path(output)).unwrap();
        assert_eq!(project.run(&format!("pack tides -o {output}")).status, 2, "{output}");
        assert_eq!(fs::read(project.path(output)).unwrap(), before);
    }
}

#[cfg(unix)]
#[test]
fn only_the_execute_bit_of_a_mode_is_kept() {
    use std::os::unix::fs::PermissionsExt;

    let project = Project::new(&[(SKILL, &skill("", "Body.\n")), ("skills/tides/run.sh", "")]);
    for (path, mode) in [(SKILL, 0o600), ("skills/tides/run.sh", 0o700)] {
        fs::set_permissions(project.path(path), fs::Permissions::from_mode(mode)).unwrap();
    }
    project.run("pack tides");
    let mode = |name| open(&project).by_name(name).unwrap().unix_mode();
    assert_eq!([mode("tides/SKILL.md"), mode("tides/run.sh")], [Some(0o100644), Some(0o100755)]);
}

#[cfg(unix)]
#[test]
fn no_link_brings_in_what_is_outside_or_left_out() {
    let source = skill("", "Body.\n");
    let project =
        Project::new(&[(SKILL, &source), TABLES, ("private/key", ""), ("skills/tides/.env", "")]);
    for (path, target) in [
        ("copy.md", "references/tables.md"),
        ("copies", "references"),
        ("dead", "nowhere"),
        ("file", "../../private/key"),
        ("folder", "../../private"),
        ("references/up", ".."),
        ("self", "self"),
        ("settings", ".env"),
    ] {
        project.link(&format!("skills/tides/{path}"), target);
    }
    let pipe = project.path("skills/tides/pipe.md");
    assert!(std::process::Command::new("mkfifo").arg(pipe).status().unwrap().success());
    let run = project.run("pack tides --json");
    assert_eq!(
        listed(&run, "files").join(" "),
        "SKILL.md copies/tables.md copy.md references/tables.md"
    );
    assert_eq!(
        listed(&run, "leftOut").join(" "),
        ".env copies/up/ dead file folder/ pipe.md references/up/ self settings"
    );
    assert_eq!(packed_text(&project, "copy.md"), TABLES.1);

    project.link(".claude/skills/tides", "../../skills/tides");
    assert_eq!(
        listed(&project.run("pack .claude/skills/tides --json"), "files"),
        listed(&run, "files")
    );

    fs::rename(project.path(SKILL), project.path("private/text.md")).unwrap();
    project.link(SKILL, "../../private/text.md");
    assert_refused(&project, "SKILL.md cannot be packed: it is a link that leaves the skill");
}

#[test]
fn a_targets_own_fields_pack_for_it() {
    let source = skill("disable-model-invocation: true", "");
    let project = Project::new(&[(SKILL, &source)]);
    assert_eq!(project.run("pack tides --target claude-code").status, 0);
    assert_eq!(packed_text(&project, "SKILL.md"), source);
}

#[test]
fn keys_logins_and_local_settings_stay_out() {
    let project = Project::new(&[(SKILL, &skill("", ""))]);
    let key = format!("-----BEGIN {} KEY-----", "PRIVATE");
    let kept = [
        ".editorconfig",
        ".env.sample",
        "SKILL.md",
        "references/keys.md",
        "scripts/credentials.py",
        "tokens.json",
    ];
    let logins = [
        ".aws/config",
        ".env~",
        ".netrc",
        "a/settings.local.json",
        "client_secret_1.json",
        "sample-app.env",
        ".env-prod",
        "gmail_token.json",
        ".api_key",
    ];
    for path in kept.iter().chain(&logins).filter(|path| **path != "SKILL.md") {
        project.write(&format!("skills/tides/{path}"), format!("A key starts with {key}."));
    }
    project.write("skills/tides/deploy", format!("{key}\nabc\n"));
    project
        .write("skills/tides/account.json", format!(r#"{{"key": "{key}\n{}"}}"#, "A".repeat(64)));
    assert_eq!(listed(&project.run("pack tides --json"), "files"), kept);
}

#[test]
fn every_setting_of_git_that_ignores_a_file_counts() {
    let setting = "[Core]\n  excludesfile = \"~/my ignores\" ; ours\n";
    for (config, text, is_packed) in [
        (".git/config", setting, false),
        ("../.config/git/config", setting, false),
        ("../.gitconfig", "[include]\npath = more", false),
        ("../.gitconfig", "[includeIf \"gitdir:a repo/\"]\npath = ~/more", false),
        ("../.gitconfig", "[includeIf \"gitdir:other/\"]\npath = ~/more", true),
        (".git/config", "[core]\nignorecase", false),
        (".git/config", "", true),
    ] {
        let files = [
            ("../more", setting),
            ("../my ignores", "notes.txt"),
            (".gitignore", "NOTES.*"),
            ("skills/tides/notes.txt", ""),
            (config, text),
        ];
        let project = Project::new(&files);
        project.write(SKILL, skill("", ""));
        assert_eq!(
            listed(&project.run("pack tides --json"), "files").len() == 2,
            is_packed,
            "{text}"
        );
    }
}

#[test]
fn no_zip_is_written_that_the_upload_refuses() {
    let project =
        Project::new(&[(SKILL, &skill("", "")), ("skills/tides/.claude-plugin/plugin.json", "{}")]);
    (0..199).for_each(|number| project.write(&format!("skills/tides/assets/{number}"), ""));
    assert_eq!(listed(&project.run("pack tides --json"), "files").len(), 200);
    project.write("skills/tides/assets/last", "");
    assert_refused(&project, "at most 200");
}

#[test]
fn a_zip_that_pack_did_not_write_stays() {
    let project = Project::new(&[(SKILL, &skill("", ""))]);
    let mut zip = zip::ZipWriter::new(File::create(project.path("tides.zip")).unwrap());
    let date = zip::DateTime::from_date_and_time(2024, 1, 1, 0, 0, 0).unwrap();
    zip.start_file(
        "tides/SKILL.md",
        zip::write::SimpleFileOptions::default().last_modified_time(date),
    )
    .unwrap();
    zip.finish().unwrap();
    assert_eq!(
        (project.run("pack tides").status, packed_text(&project, "SKILL.md")),
        (2, String::new())
    );
}

#[test]
fn a_list_of_allowed_files_keeps_the_others_out() {
    for (ignored, packed) in [
        ("*\n!*/\n!*.md", "SKILL.md"),
        ("tides/", "SKILL.md a.csv"),
        ("*", "SKILL.md a.csv tides/b.csv"),
    ] {
        let project = Project::new(&[
            (SKILL, &skill("", "")),
            (".gitignore", ignored),
            ("skills/tides/a.csv", ""),
            ("skills/tides/tides/b.csv", ""),
        ]);
        assert_eq!(listed(&project.run("pack skills/tides --json"), "files").join(" "), packed);
    }
}
