//! Trees and schemas in, plain results out. No I/O, no async and no LSP.
