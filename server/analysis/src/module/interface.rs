//! What a piece shows to the rest of its module. An edit that leaves it alone needs only that piece checked again.

use std::sync::Arc;

use tfsense_schema_data::{AttributeRole, BlockRole, language};
use tfsense_syntax::{Item, Piece};

use crate::{FileKind, SourceFile};

pub fn is_same(old: &[SourceFile], new: &[SourceFile]) -> bool {
    old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_same_in_file(old, new))
}

fn is_same_in_file(old: &SourceFile, new: &SourceFile) -> bool {
    if old.kind != new.kind || old.path.as_os_str() != new.path.as_os_str() {
        return false;
    }
    let (old_pieces, new_pieces) = (old.tree.pieces(), new.tree.pieces());
    std::ptr::eq(old_pieces, new_pieces)
        || old_pieces.len() == new_pieces.len()
            && old_pieces.iter().zip(new_pieces).all(|(old, new_piece)| {
                Arc::ptr_eq(&old.piece, &new_piece.piece) || of(new, &old.piece) == of(new, &new_piece.piece)
            })
}

/// The texts that others depend on, item by item, and whether recovery lost any.
fn of<'a>(file: &SourceFile, piece: &'a Piece) -> (Vec<Vec<&'a str>>, bool) {
    let items = piece.body.items.iter();
    let texts = match file.kind {
        FileKind::Config if !file.is_json => items.map(|item| of_item(piece, item)).collect(),
        FileKind::Config | FileKind::Override | FileKind::Lock => vec![vec![&*piece.text]],
        FileKind::Test | FileKind::Mock => items.map(|item| vec![header(piece, item)]).collect(),
        FileKind::Variables | FileKind::OtherHcl => Vec::new(),
    };
    (texts, piece.body.damaged)
}

fn header<'a>(piece: &'a Piece, item: &Item) -> &'a str {
    piece.slice(if let Item::Block(block) = item { block.header() } else { item.name().span })
}

fn of_item<'a>(piece: &'a Piece, item: &Item) -> Vec<&'a str> {
    let Item::Block(block) = item else { return Vec::new() };
    let Some(schema) = language::CONFIG_FILE.block(&block.kind.text) else { return Vec::new() };
    match schema.role {
        BlockRole::Resource(_) | BlockRole::Action | BlockRole::Module | BlockRole::Provider => {
            let meta_arguments = block.body.attributes().filter(|attribute| {
                schema.body.attribute(&attribute.name.text).is_some_and(|it| it.role != AttributeRole::Dependencies)
            });
            std::iter::once(block.header())
                .chain(meta_arguments.map(|it| it.span))
                .map(|span| piece.slice(span))
                .collect()
        }
        // Values that are kept may hold spans, so the text before the block counts by its length too.
        _ => vec![piece.text.get(..block.span.end as usize).unwrap_or(&piece.text)],
    }
}
