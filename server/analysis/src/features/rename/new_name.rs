//! Whether a declaration can have a name.

use std::path::Path;
use std::sync::Arc;

use tfsense_schema_data::{BlockRole, language};

use super::Refusal;
use crate::Module;
use crate::features::in_file::describe_position;
use crate::features::symbol::{Symbol, Usage, Vantage};
use crate::module::{Address, AddressKind};

/// A `module` block has its own meaning for these, or Terraform keeps them for one.
pub fn is_reserved_variable_name(name: &str) -> bool {
    let call = language::CONFIG_FILE.block("module").map(|block| &block.body);
    matches!(name, "locals" | "provider")
        || call.is_some_and(|it| it.attribute(name).is_some() || it.block(name).is_some())
}

pub fn check_is_free(
    vantage: Vantage<'_>,
    modules: &[Arc<Module>],
    new: &Address,
    directory: &Arc<Path>,
) -> Result<(), Refusal> {
    if new.kind == AddressKind::Variable && is_reserved_variable_name(&new.name) {
        return Err(Refusal(format!("A variable cannot be named `{}`, which `module` blocks reserve.", new.name)));
    }
    let files = vantage.occurrences(&Symbol::Declared(new.clone(), directory.clone()), modules);
    let all = files.iter().flat_map(|found| found.items.iter().map(|it| (&found.file, it)));
    let clashes = all.filter_map(|(file, occurrence)| {
        let (rank, state) = match occurrence.usage {
            Usage::Declaration => (0, "already declared"),
            Usage::Assignment => (1, "already given a value"),
            Usage::Addressed(BlockRole::Removed) => (1, "named by a `removed` block"),
            _ => return None,
        };
        Some((rank, state, file, occurrence.span.start))
    });
    match clashes.min_by_key(|(rank, ..)| *rank) {
        Some((_, state, file, offset)) => {
            Err(Refusal(format!("`{new}` is {state} in {}.", describe_position(file, offset))))
        }
        None => Ok(()),
    }
}
