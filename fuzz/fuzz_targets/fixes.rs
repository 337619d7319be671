#![no_main]

libfuzzer_sys::fuzz_target!(|fields: &str| skill_lsp::fuzz::fixes(fields));
