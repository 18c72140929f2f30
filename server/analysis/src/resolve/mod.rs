//! From a node to its schema and its scope.

mod cursor;
pub mod history;
mod members;
mod owner;
pub mod references;
mod scope;
mod site;

pub use cursor::{Cursor, On};
pub use members::Members;
pub use owner::{Owner, Subject};
pub use scope::Repetition;
pub use site::{Place, Site};
