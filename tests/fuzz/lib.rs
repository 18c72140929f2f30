//! The checks that the fuzz targets share with the property tests.

#[path = "../../server/syntax/tests/syntax/invariants.rs"]
pub mod invariants;
#[path = "../../server/syntax/tests/syntax/outline.rs"]
pub mod outline;
