//! Requests that only read: each asks `ide`, and puts the answer in the protocol's terms.

use std::sync::Arc;

use ls_types::*;

use super::capabilities::EXPLAIN_COMPATIBILITY;
use super::convert::Converter;
use super::snapshot::Snapshot;
use crate::document::Role;
use crate::host::environment;
use crate::ide::completion::{self, Completion, Kind};
use crate::ide::discovery_issues::{self, DiscoveryIssue};
use crate::ide::hover::{self, compatibility};
use crate::ide::outline::{self, Symbol};
use crate::ide::{hints, navigation, references};
use crate::text::words::printable;
use crate::text::{self, Span, paths};
use crate::workspace::FileContext;

/// A request about one of our documents.
pub struct Request<'a> {
    pub snapshot: &'a Snapshot,
    pub file: FileContext<'a>,
    pub converter: Converter<'a>,
}

impl Snapshot {
    /// `None` if the snapshot is about no document of ours.
    pub fn request(&self) -> Option<Request<'_>> {
        let file = self
            .workspace
            .file_context(&self.canonical_path)
            .filter(|file| file.document.unreadable.is_none())?;
        Some(Request { snapshot: self, file, converter: self.converter() })
    }

    pub fn workspace_symbols(&self, query: &str) -> WorkspaceSymbolResponse {
        let workspace = &self.workspace;
        let symbols = outline::skills_matching(workspace, query).into_iter().filter_map(|skill| {
            let container = workspace
                .root_of(&skill.file)
                .map(|root| paths::relative(root, paths::parent(skill.root())));
            let location = Location::new(self.uri_of(&skill.file)?, Range::default());
            Some(flat_symbol(printable(skill.id()).into(), SymbolKind::MODULE, location, container))
        });
        WorkspaceSymbolResponse::Flat(symbols.collect())
    }
}

impl Request<'_> {
    pub fn offset(&self, position: Position) -> usize {
        self.converter.offset(&self.file.document, position)
    }

    pub fn span(&self, range: Range) -> Span {
        self.converter.span(&self.file.document, range)
    }

    pub fn range(&self, span: Span) -> Range {
        self.converter.range(&self.file.document, span)
    }

    fn location(&self, location: &text::Location) -> Option<Location> {
        Some(Location::new(
            self.snapshot.uri_of(&location.path)?,
            self.converter.range_in(&location.path, location.span),
        ))
    }

    /// The editor's own Markdown support serves the files that are not part of a skill.
    fn is_skill_content(&self) -> bool {
        !matches!(self.file.role, Role::Instructions | Role::Prose | Role::Config | Role::Manifest)
    }

    pub fn references(&self, params: &ReferenceParams) -> Vec<Location> {
        let offset = self.offset(params.text_document_position.position);
        let found = references::find(&self.file, offset, params.context.include_declaration);
        found.iter().filter_map(|location| self.location(location)).collect()
    }

    pub fn completion(
        &self,
        position: Position,
        context: Option<&CompletionContext>,
    ) -> Option<CompletionResponse> {
        let offset = self.offset(position);
        let is_unwanted = match context.map(|context| context.trigger_kind) {
            Some(CompletionTriggerKind::TRIGGER_CHARACTER) => {
                !completion::opens_on_trigger_character(&self.file, offset)
            }
            // VS Code sends the same request for Ctrl+Space and for a letter of a shell argument.
            Some(CompletionTriggerKind::INVOKED) if self.snapshot.editor.is_vscode => {
                completion::ends_line_of_code(&self.file, offset)
            }
            _ => false,
        };
        if is_unwanted {
            return None;
        }
        let completions = completion::at(&self.file, offset);
        // The editor must ask again on each letter, so that the list closes on a complete word.
        let is_incomplete = completions.iter().any(|completion| completion.kind != Kind::Field);
        let items = completions
            .into_iter()
            .enumerate()
            .map(|(rank, completion)| self.completion_item(rank, completion));
        Some(CompletionList { is_incomplete, items: items.collect() }.into())
    }

    fn completion_item(&self, rank: usize, completion: Completion) -> CompletionItem {
        let editor = &self.snapshot.editor;
        let snippet = completion.snippet.filter(|_| editor.snippets);
        let reopens = completion.retrigger && editor.is_vscode;
        CompletionItem {
            label: printable(&completion.label).into(),
            kind: Some(match completion.kind {
                Kind::Field => CompletionItemKind::PROPERTY,
                Kind::Value => CompletionItemKind::VALUE,
                Kind::Folder if editor.has_folder_kind => CompletionItemKind::FOLDER,
                Kind::File | Kind::Folder => CompletionItemKind::FILE,
                Kind::Anchor => CompletionItemKind::REFERENCE,
                Kind::Skill => CompletionItemKind::MODULE,
                Kind::Variable => CompletionItemKind::VARIABLE,
                Kind::Snippet => CompletionItemKind::SNIPPET,
            }),
            detail: completion.detail.map(|detail| printable(&detail).into()),
            documentation: completion
                .documentation
                .map(|text| Documentation::MarkupContent(markup(text, editor.markdown_completion))),
            sort_text: Some(format!("{rank:04}")),
            filter_text: matches!(completion.kind, Kind::File | Kind::Folder | Kind::Snippet)
                .then(|| completion.text.replace(['\r', '\n'], " ")),
            insert_text_format: snippet.is_some().then_some(InsertTextFormat::SNIPPET),
            text_edit: Some(
                TextEdit::new(self.range(completion.span), snippet.unwrap_or(completion.text))
                    .into(),
            ),
            command: reopens.then(|| {
                Command::new("Suggest".into(), "editor.action.triggerSuggest".into(), None)
            }),
            ..Default::default()
        }
    }

    pub fn opening_fence_at(&self, position: Position) -> Option<Span> {
        hover::opening_fence_at(&self.file, self.offset(position))
    }

    /// Unless the result is cached, this reads the clients' folders and is for a worker.
    pub fn discovery_issues(&self) -> Arc<[DiscoveryIssue]> {
        let snapshot = self.snapshot;
        if let Some(cached) = snapshot.discovery_issues.get(&snapshot.editor_path) {
            return cached.clone();
        }
        let issues: Arc<[_]> =
            discovery_issues::of(&self.file, snapshot.home_folder(), environment::variables())
                .into();
        if !snapshot.workspace.is_cancelled() {
            snapshot.discovery_issues.insert(snapshot.editor_path.clone(), issues.clone());
        }
        issues
    }

    pub fn hover(&self, position: Position) -> Option<Hover> {
        let (span, text) = match self.opening_fence_at(position) {
            Some(fence) => {
                (fence, compatibility::hover_text(&self.file, &self.discovery_issues())?)
            }
            None => hover::at(&self.file, self.offset(position))?,
        };
        Some(Hover {
            contents: HoverContents::Markup(markup(text, self.snapshot.editor.markdown_hover)),
            range: Some(self.range(span)),
        })
    }

    pub fn definition(&self, position: Position) -> Option<GotoDefinitionResponse> {
        let (origin, location) = navigation::definition(&self.file, self.offset(position))?;
        let Location { uri, range } = self.location(&location)?;
        if !self.snapshot.editor.location_links {
            return Some(vec![Location { uri, range }].into());
        }
        let link = LocationLink {
            origin_selection_range: Some(self.range(origin)),
            target_uri: uri,
            target_range: range,
            target_selection_range: range,
        };
        Some(vec![link].into())
    }

    pub fn document_links(&self) -> Option<Vec<DocumentLink>> {
        let link = |(span, location): (Span, text::Location)| {
            let Location { uri, range } = self.location(&location)?;
            let target = if location.span.end == 0 {
                uri
            } else {
                format!("{}#L{}", uri.as_str(), range.start.line + 1).parse().ok()?
            };
            Some(DocumentLink {
                range: self.range(span),
                target: Some(target),
                tooltip: None,
                data: None,
            })
        };
        self.is_skill_content()
            .then(|| navigation::links(&self.file).into_iter().filter_map(link).collect())
    }

    pub fn document_symbols(&self) -> Option<DocumentSymbolResponse> {
        let symbols = self.is_skill_content().then(|| outline::symbols(&self.file.document))?;
        let nested: Vec<DocumentSymbol> =
            symbols.into_iter().map(|symbol| self.nested_symbol(symbol)).collect();
        if self.snapshot.editor.nested_symbols {
            return Some(nested.into());
        }
        let mut flat = Vec::new();
        flatten(nested, &self.snapshot.uri_of(&self.snapshot.canonical_path)?, None, &mut flat);
        Some(flat.into())
    }

    #[expect(deprecated, reason = "the struct cannot be built without its old field")]
    fn nested_symbol(&self, symbol: Symbol) -> DocumentSymbol {
        DocumentSymbol {
            name: symbol.name,
            kind: if symbol.is_heading { SymbolKind::STRING } else { SymbolKind::PROPERTY },
            range: self.range(symbol.span),
            selection_range: self.range(symbol.name_span),
            children: Some(
                symbol.children.into_iter().map(|child| self.nested_symbol(child)).collect(),
            ),
            detail: None,
            tags: None,
            deprecated: None,
        }
    }

    pub fn folding_ranges(&self) -> Option<Vec<FoldingRange>> {
        let spans = self.is_skill_content().then(|| outline::folds(&self.file.document))?;
        let ranges = spans
            .into_iter()
            .map(|span| self.range(span))
            .filter(|range| range.end.line > range.start.line);
        Some(
            ranges
                .map(|range| FoldingRange {
                    start_line: range.start.line,
                    end_line: range.end.line,
                    ..Default::default()
                })
                .collect(),
        )
    }

    pub fn inlay_hints(&self, range: Range) -> Option<Vec<InlayHint>> {
        let hints = if self.snapshot.features.inlay_hints {
            hints::within(&self.file, self.span(range))
        } else {
            Vec::new()
        };
        let convert = |hint: hints::Hint| InlayHint {
            position: self.converter.position(&self.file.document, hint.offset),
            label: hint.label.into(),
            padding_left: Some(true),
            padding_right: None,
            kind: None,
            text_edits: None,
            tooltip: None,
            data: None,
        };
        Some(hints.into_iter().map(convert).collect())
    }

    pub fn code_lenses(&self) -> Option<Vec<CodeLens>> {
        let uri = self.snapshot.uri_of(&self.snapshot.canonical_path)?;
        if !self.snapshot.features.code_lens {
            return Some(Vec::new());
        }
        let headline = compatibility::headline(&self.file, &self.discovery_issues());
        let lens = |(span, title)| {
            let command =
                Command::new(title, EXPLAIN_COMPATIBILITY.into(), Some(vec![uri.as_str().into()]));
            CodeLens { range: self.range(span), command: Some(command), data: None }
        };
        Some(headline.into_iter().map(lens).collect())
    }
}

fn flatten(
    symbols: Vec<DocumentSymbol>,
    uri: &Uri,
    container: Option<&str>,
    flat: &mut Vec<SymbolInformation>,
) {
    for symbol in symbols {
        flat.push(flat_symbol(
            symbol.name.clone(),
            symbol.kind,
            Location::new(uri.clone(), symbol.range),
            container.map(String::from),
        ));
        flatten(symbol.children.unwrap_or_default(), uri, Some(&symbol.name), flat);
    }
}

#[expect(deprecated, reason = "the struct cannot be built without its old field")]
fn flat_symbol(
    name: String,
    kind: SymbolKind,
    location: Location,
    container_name: Option<String>,
) -> SymbolInformation {
    SymbolInformation { name, kind, location, container_name, tags: None, deprecated: None }
}

fn markup(value: String, is_markdown: bool) -> MarkupContent {
    MarkupContent {
        kind: if is_markdown { MarkupKind::Markdown } else { MarkupKind::PlainText },
        value,
    }
}
