//! Signatures of built-in and provider functions.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::Type;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Function {
    pub name: SmolStr,
    pub description: SmolStr,
    pub parameters: Vec<Parameter>,
    pub variadic: Option<Parameter>,
    pub returns: Type,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Parameter {
    pub name: SmolStr,
    pub description: SmolStr,
    pub ty: Type,
    pub nullable: bool,
}
