//! Rebuilds the embedded pack from provider releases.

mod fetch;
mod list;
mod pages;
mod releases;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Parser, Subcommand};
use tfsense_schema_data::{Effort, write_pack};

use crate::fetch::{Cache, write_atomically};

#[derive(Parser)]
#[command(about)]
struct Arguments {
    /// Where fetched schemas are kept [default: tfsense-generator in the user's cache directory]
    #[arg(long, global = true, value_name = "DIR")]
    cache: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Fetch the listed releases that are not in the cache, and write the pack
    Build,
}

/// A file of this crate.
fn own_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let cache = Cache::open(arguments.cache)?;
    match arguments.command {
        Command::Build => build(&cache),
    }
}

fn build(cache: &Cache) -> Result<()> {
    let mut listed = list::read(&own_path("releases.tsv"))?;
    listed.sort();
    let mut releases = releases::load(cache, &listed)?;
    pages::apply(&own_path("doc-pages"), &mut releases)?;
    let pack = write_pack(&releases, Effort::Small)?;
    write_atomically(&own_path("../providers.pack"), &pack)?;
    eprintln!("packed {} releases in {} bytes", releases.len(), pack.len());
    Ok(())
}
