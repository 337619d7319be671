//! Byte spans to protocol positions, and back.

use std::path::Path;

use ls_types::{self as lsp, DiagnosticSeverity, NumberOrString, Position, Range};

use super::uri;
use crate::config::Level;
use crate::document::Document;
use crate::lint::Finding;
use crate::syntax::frontmatter::BYTE_ORDER_MARK;
use crate::text::{self, ColumnUnit, Location, Span};
use crate::workspace::Workspace;

#[derive(Clone, Copy)]
pub struct Converter<'a> {
    pub workspace: &'a Workspace,
    pub unit: ColumnUnit,
}

impl Converter<'_> {
    pub fn offset(&self, document: &Document, position: Position) -> usize {
        let position =
            text::Position { line: position.line as usize, column: position.character as usize };
        document.lines().offset(&document.text, position, self.unit)
    }

    pub fn span(&self, document: &Document, range: Range) -> Span {
        let [start, end] = [range.start, range.end].map(|position| self.offset(document, position));
        Span::new(start.min(end), start.max(end))
    }

    pub fn position(&self, document: &Document, offset: usize) -> Position {
        let position = document.lines().position(
            &document.text,
            document.text.floor_char_boundary(offset),
            self.unit,
        );
        // An editor that opens the file will drop its byte order mark.
        let is_shifted = position.line == 0
            && document.has_byte_order_mark()
            && !self.workspace.buffers.contains_key(&document.path);
        let column = position.column.saturating_sub(if is_shifted {
            self.unit.count(BYTE_ORDER_MARK)
        } else {
            0
        });
        Position::new(position.line as u32, column as u32)
    }

    pub fn range(&self, document: &Document, span: Span) -> Range {
        Range::new(self.position(document, span.start), self.position(document, span.end))
    }

    /// The start of a file is found without reading it.
    pub fn range_in(&self, path: &Path, span: Span) -> Range {
        if span.end == 0 {
            Range::default()
        } else {
            self.range(&self.workspace.document(path), span)
        }
    }

    pub fn location(&self, location: &Location) -> Option<lsp::Location> {
        Some(lsp::Location::new(
            uri::from_path(&location.path)?,
            self.range_in(&location.path, location.span),
        ))
    }

    pub fn diagnostic(&self, document: &Document, finding: &Finding) -> lsp::Diagnostic {
        let related = finding.related.iter().filter_map(|related| {
            let location =
                self.location(&Location { path: related.path.clone(), span: related.span })?;
            Some(lsp::DiagnosticRelatedInformation { location, message: related.message.into() })
        });
        lsp::Diagnostic {
            range: self.range(document, finding.span),
            severity: Some(match finding.level {
                Level::Error => DiagnosticSeverity::ERROR,
                Level::Warning => DiagnosticSeverity::WARNING,
                Level::Info => DiagnosticSeverity::INFORMATION,
                Level::Hint | Level::Off => DiagnosticSeverity::HINT,
            }),
            code: Some(NumberOrString::String(finding.rule.name.into())),
            source: Some("skill-lsp".into()),
            message: finding.message.clone(),
            related_information: (!finding.related.is_empty()).then(|| related.collect()),
            ..Default::default()
        }
    }
}
