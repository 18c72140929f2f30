//! Trees and schemas in, plain results out. No I/O, no async and no LSP.

pub mod functions;
pub mod value;
