//! Text in, one tolerant tree out.

mod expr;
mod node;
mod span;

pub use expr::*;
pub use node::*;
pub use span::Span;
