#![no_main]

libfuzzer_sys::fuzz_target!(|body: &str| skill_lsp::fuzz::references(body));
