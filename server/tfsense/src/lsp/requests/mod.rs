//! One file for each request: it takes a snapshot, asks the analysis and converts the result.

pub mod code_action;
pub mod completion;
pub mod document_link;
pub mod formatting;
pub mod hover;
pub mod inlay_hint;
pub mod providers;
pub mod signature_help;
