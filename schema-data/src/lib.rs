//! One schema model, the providers' releases in it, and Terraform's own blocks.

mod constraint;
mod function;
pub mod language;
mod model;
mod role;
mod types;
mod value_rule;

pub use constraint::*;
pub use function::*;
pub use model::*;
pub use role::*;
pub use types::*;
pub use value_rule::ValueRule;
