//! What other releases of a provider say about a finding.

use super::Site;
use crate::Diagnostic;

/// Adds to the finding that `site` has no member of this name, or, with `None`, that its type does not exist.
pub fn explain_absent(_site: &Site<'_>, _member: Option<&str>, diagnostic: Diagnostic) -> Diagnostic {
    diagnostic
}

/// Adjusts a finding that rests on the provider's schema for `site`, or for its member of this name.
pub fn qualify(site: &Site<'_>, _member: Option<&str>, diagnostic: Diagnostic) -> Diagnostic {
    let diagnostic = diagnostic.certain_if(site.is_decoded());
    let Some(choice) = site.owner.and_then(|owner| owner.provider).filter(|choice| !choice.is_certain()) else {
        return diagnostic;
    };
    let used = match choice.schema.map(|schema| (schema.fit(), schema.version())) {
        Some((tfsense_schema_data::Fit::Outside(nearest), _)) => nearest,
        Some((_, version)) => version.clone(),
        None => return diagnostic,
    };
    diagnostic.certain_if(false).saying(format!("Judged by {} {used}, the nearest known release.", choice.address.name))
}
