//! Rules that a provider enforces but leaves out of its schema.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Constraint {
    pub kind: ConstraintKind,
    /// Seen at this release, or inherited with nothing to suggest a change.
    pub certain: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ConstraintKind {
    OneOf { values: Vec<SmolStr>, ignore_case: bool },
}
