//! Tests of the binary as its users meet it: over standard input and output, and through the command line.
#![allow(clippy::unwrap_used, reason = "in a test's helpers a panic is the failure")]

mod assistance;
mod diagnostics;
mod navigation;
mod refactoring;
mod schemas;
mod support;
