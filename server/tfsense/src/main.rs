//! The `tfsense` binary: the language server and the command line, over one workspace loader.

mod cli;
mod lsp;
mod workspace;

use std::process::ExitCode;

fn main() -> ExitCode {
    // The first thread's stack is only 1 MB on Windows.
    match workspace::parallel::spawn(cli::run).map(|thread| thread.join()) {
        Ok(Ok(code)) => code,
        Ok(Err(_panic)) => ExitCode::from(cli::COULD_NOT_RUN),
        Err(error) => cli::fail(&anyhow::Error::new(error).context("cannot start a thread")),
    }
}
