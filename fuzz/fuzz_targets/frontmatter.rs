#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| skill_lsp::fuzz::frontmatter(text));
