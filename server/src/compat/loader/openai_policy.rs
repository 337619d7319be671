//! What `agents/openai.yaml` asks of a client.

use super::state::Loader;
use crate::document::shape_check::{self, Coercion, MismatchKind};
use crate::spec::openai_yaml;
use crate::syntax::yaml::Node;

#[derive(Default)]
pub struct Policy {
    pub is_manual_only: bool,
    pub excluded_product: Option<&'static str>,
}

/// One bad value discards the whole file.
pub fn read(loader: &Loader) -> Policy {
    let Some(product) = loader.client.openai_product else { return Policy::default() };
    let path = crate::text::paths::join(&loader.file.skill.root, openai_yaml::PATH);
    let document =
        loader.file.workspace.is_file(&path).then(|| loader.file.workspace.document(&path));
    let Some((document, root)) =
        document.as_ref().and_then(|file| Some((file, file.yaml().root.as_ref()?)))
    else {
        return Policy::default();
    };
    let mismatches = shape_check::check(
        &document.text,
        root,
        &openai_yaml::OPENAI_FILE,
        "",
        root.span,
        Coercion::Serde,
    );
    let is_valid = document.yaml().errors.is_empty()
        && mismatches.iter().all(|mismatch| mismatch.kind != MismatchKind::Value);
    let Some(policy) = root.get("policy").filter(|_| is_valid) else { return Policy::default() };
    let products = policy.list("products");
    let is_excluded =
        !products.is_empty() && products.iter().all(|item| item.text() != Some(product));
    Policy {
        is_manual_only: policy.get("allow_implicit_invocation").and_then(Node::lenient_bool)
            == Some(false),
        excluded_product: is_excluded.then_some(product),
    }
}
