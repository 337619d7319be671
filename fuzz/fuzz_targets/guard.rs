//! Whatever comes in, only whole JSON-RPC frames go on.
#![no_main]

use skill_lsp::lsp::guard::Guard;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let framed = [format!("Content-Length: {}\r\n\r\n", bytes.len()).as_bytes(), bytes].concat();
    for mut input in [bytes, &framed] {
        Guard::default().pump(&mut input, |verdict| {
            let Ok(frame) = verdict else { return };
            let (header, body) =
                std::str::from_utf8(&frame).unwrap().split_once("\r\n\r\n").unwrap();
            assert_eq!(header, format!("Content-Length: {}", body.len()));
            assert_eq!(serde_json::from_str::<serde_json::Value>(body).unwrap()["jsonrpc"], "2.0");
        });
    }
});
