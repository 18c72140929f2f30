//! The providers that a workspace knows.

use std::path::PathBuf;

use tfsense_schema_data::Catalog;

use super::problem::Problem;

pub fn load() -> (Catalog, Vec<Problem>) {
    (Catalog::embedded(), Vec::new())
}

/// The folder of imported schemas.
pub fn store() -> Option<PathBuf> {
    None
}
