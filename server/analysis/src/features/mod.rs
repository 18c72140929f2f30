//! What an editor asks for. Offsets in and out count from the start of the file.

pub mod actions;
pub mod definition;
pub mod document_symbols;
pub mod folding;
mod in_file;
mod nodes;
mod placement;
pub mod references;
pub mod rename;
pub mod selection;
pub mod semantic_tokens;
mod symbol;
#[cfg(test)]
mod testing;
pub mod workspace_symbols;

pub use in_file::InFile;
pub use symbol::{Surroundings, Vantage};
