//! Requests that only read: each asks `ide`, and puts the answer in the protocol's terms.

use tower_lsp_server::ls_types::*;

use super::capabilities::EXPLAIN_COMPATIBILITY;
use super::convert::Converter;
use super::state::State;
use super::uri;
use crate::host::Disk;
use crate::ide::completion::{self, Completion, Kind};
use crate::ide::hover::{self, compatibility};
use crate::ide::outline::{self, Symbol};
use crate::ide::{self, hints, navigation, usages};
use crate::model::files::Files;
use crate::model::{Role, Subject, paths};
use crate::text::Span;
use crate::text::words::printable;

/// A request about one of our documents.
pub struct Request<'a> {
    pub state: &'a State,
    pub subject: Subject<'a>,
    pub converter: Converter<'a>,
}

impl State {
    pub fn converter<'a>(&'a self, files: &'a dyn Files) -> Converter<'a> {
        Converter { workspace: self.workspace_on(files), unit: self.abilities.unit }
    }

    pub fn request<'a>(&'a self, uri: &Uri, files: &'a dyn Files) -> Option<Request<'a>> {
        let converter = self.converter(files);
        let subject = converter.workspace.subject(&uri::to_path(uri.as_str())?)?;
        subject.document.unreadable.is_none().then_some(Request { state: self, subject, converter })
    }

    pub fn with_request<T>(
        &self,
        uri: &Uri,
        answer: impl FnOnce(&Request) -> Option<T>,
    ) -> Option<T> {
        answer(&self.request(uri, &*self.disk)?)
    }

    pub fn references(&self, params: &ReferenceParams) -> Option<Vec<Location>> {
        let (place, disk) = (&params.text_document_position, Disk::default());
        let request = self.request(&place.text_document.uri, &disk)?;
        let found = usages::find(
            &request.subject,
            request.offset(place.position),
            params.context.include_declaration,
        );
        Some(found.iter().filter_map(|location| request.location(location)).collect())
    }

    pub fn workspace_symbols(&self, query: &str) -> WorkspaceSymbolResponse {
        let workspace = self.workspace();
        let symbols = outline::skills_matching(&workspace, query).into_iter().filter_map(|skill| {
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
        self.converter.offset(&self.subject.document, position)
    }

    pub fn span(&self, range: Range) -> Span {
        self.converter.span(&self.subject.document, range)
    }

    pub fn range(&self, span: Span) -> Range {
        self.converter.range(&self.subject.document, span)
    }

    fn location(&self, location: &ide::Location) -> Option<Location> {
        Some(Location::new(
            self.state.uri_of(&location.path)?,
            self.converter.range_in(&location.path, location.span),
        ))
    }

    /// The editor's own Markdown support serves the files that are not part of a skill.
    fn is_skill_content(&self) -> bool {
        !matches!(self.subject.role, Role::Instructions | Role::Config)
    }

    pub fn completion(&self, position: Position) -> Option<CompletionResponse> {
        let completions = completion::at(&self.subject, self.offset(position));
        // Values and skills depend on what has been typed, so the editor must ask again.
        let is_incomplete = completions
            .iter()
            .any(|completion| matches!(completion.kind, Kind::Value | Kind::Skill));
        let items = completions
            .into_iter()
            .enumerate()
            .map(|(rank, completion)| self.completion_item(rank, completion));
        Some(CompletionList { is_incomplete, items: items.collect() }.into())
    }

    fn completion_item(&self, rank: usize, completion: Completion) -> CompletionItem {
        let abilities = &self.state.abilities;
        let snippet = completion.snippet.filter(|_| abilities.snippets);
        let reopens = completion.leads_on && abilities.reopens_suggestions;
        CompletionItem {
            label: printable(&completion.label).into(),
            kind: Some(match completion.kind {
                Kind::Field => CompletionItemKind::PROPERTY,
                Kind::Value => CompletionItemKind::VALUE,
                Kind::File => CompletionItemKind::FILE,
                Kind::Folder => CompletionItemKind::FOLDER,
                Kind::Anchor => CompletionItemKind::REFERENCE,
                Kind::Skill => CompletionItemKind::MODULE,
                Kind::Variable => CompletionItemKind::VARIABLE,
                Kind::Snippet => CompletionItemKind::SNIPPET,
            }),
            detail: completion.detail.map(|detail| printable(&detail).into()),
            documentation: completion
                .documentation
                .map(|text| Documentation::MarkupContent(self.markup(text))),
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

    fn markup(&self, value: String) -> MarkupContent {
        MarkupContent {
            kind: if self.state.abilities.markdown_hover {
                MarkupKind::Markdown
            } else {
                MarkupKind::PlainText
            },
            value,
        }
    }

    pub fn hover(&self, position: Position) -> Option<Hover> {
        let (span, text) = hover::at(&self.subject, self.offset(position))?;
        Some(Hover {
            contents: HoverContents::Markup(self.markup(text)),
            range: Some(self.range(span)),
        })
    }

    pub fn definition(&self, position: Position) -> Option<GotoDefinitionResponse> {
        let (origin, location) = navigation::definition(&self.subject, self.offset(position))?;
        let Location { uri, range } = self.location(&location)?;
        Some(match self.state.abilities.location_links {
            true => vec![LocationLink {
                origin_selection_range: Some(self.range(origin)),
                target_uri: uri,
                target_range: range,
                target_selection_range: range,
            }]
            .into(),
            false => vec![Location { uri, range }].into(),
        })
    }

    pub fn document_links(&self) -> Option<Vec<DocumentLink>> {
        let link = |(span, location): (Span, ide::Location)| {
            let Location { uri, range } = self.location(&location)?;
            let target = if location.span.is_empty() {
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
            .then(|| navigation::links(&self.subject).into_iter().filter_map(link).collect())
    }

    pub fn document_symbols(&self, uri: &Uri) -> Option<DocumentSymbolResponse> {
        let symbols = self.is_skill_content().then(|| outline::symbols(&self.subject.document))?;
        let nested: Vec<DocumentSymbol> =
            symbols.into_iter().map(|symbol| self.nested_symbol(symbol)).collect();
        if self.state.abilities.nested_symbols {
            return Some(nested.into());
        }
        let mut flat = Vec::new();
        flatten(nested, uri, None, &mut flat);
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
        let spans = self.is_skill_content().then(|| outline::folds(&self.subject.document))?;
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
        let hints = if self.state.features.inlay_hints {
            hints::within(&self.subject, self.span(range))
        } else {
            Vec::new()
        };
        let convert = |hint: hints::Hint| InlayHint {
            position: self.converter.position(&self.subject.document, hint.offset),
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

    pub fn code_lenses(&self, uri: &Uri) -> Option<Vec<CodeLens>> {
        let headline =
            self.state.features.code_lens.then(|| compatibility::headline(&self.subject)).flatten();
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
