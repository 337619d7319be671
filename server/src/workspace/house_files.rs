//! Reads the files that a config names: the frontmatter's schema, and the lists of skills.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use jsonschema::{Retrieve, Uri};
use percent_encoding::{percent_decode_str, utf8_percent_encode};
use serde_json::Value;

use super::Workspace;
use crate::document::Format;
use crate::document::house_schema::HouseSchema;
use crate::document::manifest::Manifest;
use crate::document::{Document, Unreadable};
use crate::syntax::frontmatter::text_start;
use crate::text::paths::{self, ENCODED_IN_URI};
use crate::text::words::code;

/// The error is the cause, as in "it does not exist".
pub type LoadedSchema = Result<HouseSchema, String>;

impl Workspace {
    /// The schema at `path`, relative to the config file `config`.
    pub fn house_schema(&self, config: &Path, path: &str) -> Arc<LoadedSchema> {
        let path = paths::join(paths::parent(config), path);
        // Which files the schema may refer to depends on the config.
        let mut key = config.as_os_str().to_owned();
        key.push(&path);
        self.derived(Path::new(&key), || self.compile_schema(config, &path))
    }

    /// A file of `listed-in`.
    pub fn house_list(&self, config: &Path, path: &str) -> Result<Arc<Document>, String> {
        let list = self.house_file(config, &paths::join(paths::parent(config), path))?;
        let is_broken =
            |manifest: &Manifest| !manifest.json.is_object() || manifest.syntax_error.is_some();
        if list.format == Format::Manifest && is_broken(list.manifest()) {
            return Err("it is not a valid JSON object".into());
        }
        Ok(list)
    }

    /// A file that `config` names, unless it lies outside both the workspace and the config's repository.
    pub fn house_file(&self, config: &Path, path: &Path) -> Result<Arc<Document>, String> {
        let (file, folder) = (self.resolve_path(path), paths::parent(config));
        let repository = self.resolve_path(self.git_root(folder).unwrap_or(folder));
        if file.in_workspace.is_none() && !file.resolves_within(&repository) {
            return Err("it lies outside the workspace".into());
        } else if !self.exists(path) {
            return Err("it does not exist".into());
        }
        let document = self.document(path);
        match &document.unreadable {
            None => Ok(document),
            Some(Unreadable::Io(cause)) => Err(cause.clone()),
            Some(Unreadable::TooLarge) => Err("it is too large".into()),
            Some(_) => Err("it is not UTF-8 text".into()),
        }
    }

    fn compile_schema(&self, config: &Path, path: &Path) -> LoadedSchema {
        let mut schema = self.read_json(config, path)?;
        let top = path.ancestors().last().unwrap_or(path);
        let uri =
            format!("file:///{}", utf8_percent_encode(&paths::relative(top, path), ENCODED_IN_URI));
        let mut folders = vec![("file:///".to_string(), top.to_path_buf())];
        // A `$ref` may also name a file beside the schema by the address in the schema's `$id`.
        if let Some((base, _)) = take_id(&mut schema).as_ref().and_then(|id| id.rsplit_once('/')) {
            folders.push((format!("{base}/"), paths::parent(path).into()));
        }
        let workspace = Arc::new(self.clone());
        let files =
            SchemaFiles { workspace: Arc::downgrade(&workspace), config: config.into(), folders };
        HouseSchema::compile(&schema, &uri, files)
    }

    fn read_json(&self, config: &Path, path: &Path) -> Result<Value, String> {
        let text = &self.house_file(config, path)?.text;
        serde_json::from_str(&text[text_start(text)..])
            .map_err(|error| format!("it is not valid JSON ({error})"))
    }
}

/// Removes a file's own id, so that a relative `$ref` starts from the file and not from an address.
fn take_id(schema: &mut Value) -> Option<String> {
    let keywords = schema.as_object_mut()?;
    Some(keywords.remove("$id").or_else(|| keywords.remove("id"))?.as_str()?.into())
}

/// Gives the validator the files that a `$ref` leads to.
struct SchemaFiles {
    /// Weak, since the workspace's cache keeps the validator.
    workspace: Weak<Workspace>,
    config: PathBuf,
    /// The start of a URI, and the folder that it stands for.
    folders: Vec<(String, PathBuf)>,
}

impl Retrieve for SchemaFiles {
    fn retrieve(&self, uri: &Uri<String>) -> Result<Value, Box<dyn Error + Send + Sync>> {
        let locate = |(start, folder): &(String, PathBuf)| {
            Some(paths::join(
                folder,
                &percent_decode_str(uri.as_str().strip_prefix(start)?).decode_utf8_lossy(),
            ))
        };
        let Some((workspace, path)) =
            self.workspace.upgrade().zip(self.folders.iter().find_map(locate))
        else {
            let advice = "Keep a copy of that file in the repository, and refer to the copy";
            let address = code(uri.as_str());
            return Err(
                format!("it refers to {address}, and skill-lsp fetches nothing. {advice}").into()
            );
        };
        let shown = code(&paths::relative(paths::parent(&self.config), &path));
        let mut schema = workspace
            .read_json(&self.config, &path)
            .map_err(|cause| format!("it refers to {shown}, but {cause}"))?;
        take_id(&mut schema);
        Ok(schema)
    }
}
