//! Finds what the server has sent or offered to an [`Editor`].

use serde_json::Value;

use super::Editor;

impl Editor {
    /// The parameters of each message so far with this method.
    pub fn received(&self, method: &str) -> Vec<Value> {
        let messages = self.log.iter().filter(|message| message["method"] == method);
        messages.map(|message| message["params"].clone()).collect()
    }

    /// The code action at `needle` whose title starts with `title`.
    pub fn action(&mut self, path: &str, needle: &str, title: &str) -> Value {
        let actions = self.ask("codeAction", path, needle);
        let has_title = |action: &&Value| action["title"].as_str().unwrap().starts_with(title);
        actions.as_array().unwrap().iter().find(has_title).unwrap().clone()
    }
}
