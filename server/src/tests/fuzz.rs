//! The fuzz targets accept ordinary inputs, so that a fuzzer's first report is a real one.

use crate::fuzz;
use crate::tests::support::{PROSE, skill};

#[test]
fn each_target_holds_on_ordinary_inputs() {
    // The length of an input picks its settings.
    for padding in (0..16).map(|count| "x".repeat(count)) {
        let body = format!("{}\n\n{padding}", PROSE.join("\n\n"));
        let fields = format!("name: tide-tables\ndescription: Reads.\nport: a{padding}");
        fuzz::frontmatter(&skill("port: Dover", &body));
        fuzz::references(&body);
        fuzz::fixes(&fields);
    }
    fuzz::guard(br#"{"jsonrpc": "2.0", "method": "initialized", "params": {}}"#);
}
