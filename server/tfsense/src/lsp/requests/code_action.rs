//! `textDocument/codeAction`.

use tfsense_syntax::Span;
use tower_lsp_server::ls_types::{CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse};

use crate::lsp::snapshot::Snapshot;

pub fn handle(snapshot: &Snapshot, params: &CodeActionParams) -> Option<CodeActionResponse> {
    let mut actions = quick_fixes(snapshot, snapshot.span(params.range));
    actions.extend(super::document_link::documentation_action(snapshot, snapshot.offset(params.range.start)));
    let is_wanted = |action: &CodeAction| {
        let kind = action.kind.as_ref().map_or("", CodeActionKind::as_str);
        let is_under =
            |wanted: &str| kind.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        params.context.only.as_ref().is_none_or(|only| only.iter().any(|wanted| is_under(wanted.as_str())))
    };
    Some(actions.into_iter().filter(is_wanted).map(Into::into).collect())
}

/// Of the diagnostics on the selection's lines, since a cursor is seldom exactly on one.
fn quick_fixes(snapshot: &Snapshot, selection: Span) -> Vec<CodeAction> {
    let (lines, selected) = (snapshot.convert.lines(snapshot.source()), snapshot.range(selection));
    let mut diagnostics = snapshot.diagnostics();
    diagnostics.retain(|diagnostic| {
        let range = || snapshot.range(diagnostic.span);
        !diagnostic.fixes.is_empty()
            && range().start.line <= selected.end.line
            && selected.start.line <= range().end.line
    });
    diagnostics
        .sort_by_key(|diagnostic| diagnostic.span.end < selection.start || selection.end < diagnostic.span.start);
    let mut actions = Vec::new();
    for diagnostic in diagnostics {
        let converted = snapshot.convert.diagnostic(&diagnostic, &lines, Some(&snapshot.module));
        for (index, fix) in diagnostic.fixes.into_iter().enumerate() {
            let edit = Some(snapshot.convert.workspace_edit([(snapshot.source(), fix.edits)]));
            if !actions.iter().any(|known: &CodeAction| known.edit == edit) {
                actions.push(CodeAction {
                    title: fix.title,
                    kind: Some(CodeActionKind::QUICKFIX),
                    diagnostics: Some(vec![converted.clone()]),
                    edit,
                    is_preferred: Some(index == 0),
                    ..Default::default()
                });
            }
        }
    }
    actions
}
