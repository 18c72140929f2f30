//! `textDocument/formatting` and `textDocument/rangeFormatting`. The style is Terraform's, whatever the options say.

use tower_lsp_server::ls_types::{Range, TextEdit};

use crate::lsp::snapshot::Snapshot;

/// A range gets the whole document's edits for the lines that it touches, so the two never disagree.
pub fn handle(snapshot: &Snapshot, range: Option<Range>) -> Option<Vec<TextEdit>> {
    let mut edits = snapshot.text_edits(tfsense_syntax::format(&snapshot.source().tree)?);
    if let Some(Range { start, end }) = range {
        let last_line = if end.character == 0 && end.line > start.line { end.line - 1 } else { end.line };
        edits.retain(|edit| (start.line..=last_line).contains(&edit.range.start.line));
    }
    Some(edits)
}
