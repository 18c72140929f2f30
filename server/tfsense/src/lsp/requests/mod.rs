//! One file for each request: it takes a snapshot, asks the analysis and converts the result.

pub mod code_action;
pub mod formatting;
pub mod providers;
