//! One schema model, the providers' releases in it, and Terraform's own blocks.

mod address;
mod catalog;
mod constraint;
mod function;
mod history;
mod json;
pub mod language;
mod links;
mod merge;
mod model;
mod pack;
mod provider;
mod release;
mod role;
mod schema;
mod summary;
mod types;
mod value_rule;

pub use address::ProviderAddress;
pub use catalog::Catalog;
pub use constraint::*;
pub use function::*;
pub use history::{Change, History, Shape};
pub use json::JsonReader;
pub use links::Page;
pub use model::*;
pub use pack::{Effort, Pack, PackError, write_pack};
pub use provider::Provider;
pub use release::{Contents, Origin, Release};
pub use role::*;
pub use schema::{Fit, Schema};
pub use summary::TypeSummary;
pub use types::*;
pub use value_rule::ValueRule;
