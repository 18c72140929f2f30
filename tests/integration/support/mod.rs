mod client;
mod project;

pub use client::*;
pub use project::*;
