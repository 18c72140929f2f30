//! Code actions. They are asked for at every move of the cursor, so each first looks only at what the cursor is on.

mod declare;
mod dynamic;
mod extract;
mod kubernetes;
mod new_declaration;
mod required_provider;
#[cfg(test)]
mod tests;

use tfsense_syntax::{Item, Span, TextEdit};

use super::in_file::Edits;
use super::{InFile, Vantage};
use crate::resolve::{Cursor, On};
use crate::{Diagnostic, FileId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActionKind {
    QuickFix,
    Extract,
    Rewrite,
}

pub struct Action {
    pub title: String,
    pub kind: ActionKind,
    pub edits: Vec<InFile<TextEdit>>,
    /// The finding that it puts right.
    pub fixes: Option<Diagnostic>,
}

impl Action {
    fn new(kind: ActionKind, title: impl Into<String>, edits: Edits) -> Self {
        Self { title: title.into(), kind, edits: edits.finish(), fixes: None }
    }
}

pub fn code_actions(vantage: Vantage<'_>, file: FileId, selection: Span) -> Vec<Action> {
    let module = vantage.module;
    let source = module.file(file);
    let mut actions = Vec::new();
    let at_selection = |it: &Diagnostic| it.span.start <= selection.end && selection.start <= it.span.end;
    for mut diagnostic in module.diagnostics(file).into_iter().filter(at_selection) {
        for fix in std::mem::take(&mut diagnostic.fixes) {
            let edits = vec![InFile { file: source.clone(), items: fix.edits }];
            actions.push(Action {
                title: fix.title,
                kind: ActionKind::QuickFix,
                edits,
                fixes: Some(diagnostic.clone()),
            });
        }
    }
    let selection = trimmed(vantage, file, selection);
    let cursor = Cursor::at(module, file, selection.start);
    actions.extend(declare::action(vantage, &cursor));
    if !source.kind.is_config() || source.is_json {
        return actions;
    }
    match cursor.on {
        On::Name(Item::Block(block)) | On::Label(block, _) | On::Header(block) => {
            let site = cursor.site.child(block);
            actions.extend(required_provider::action(&site));
            actions.extend(kubernetes::action(vantage, &site));
            actions.extend(dynamic::action(&site));
        }
        On::Value(argument) => {
            let selection = Span::new(cursor.offset, cursor.offset + selection.len());
            actions.extend(extract::actions(&cursor.site, argument, selection));
        }
        On::Name(argument) if argument.name().text == "provider" => {
            actions.extend(required_provider::action(&cursor.site))
        }
        On::Name(_) | On::Space | On::Comment => {}
    }
    actions
}

/// Without the blanks that a selection by hand or by lines has at its ends.
fn trimmed(vantage: Vantage<'_>, file: FileId, selection: Span) -> Span {
    let tree = &vantage.module.file(file).tree;
    let placed = &tree.pieces()[tree.piece_index_at(selection.start)];
    let text = placed.piece.slice(Span::new(selection.start - placed.offset, selection.end - placed.offset));
    if text.trim().is_empty() {
        return if text.is_empty() { selection } else { Span::empty(selection.start) };
    }
    let start = selection.end - text.trim_start().len() as u32;
    Span::new(start, start + text.trim().len() as u32)
}
