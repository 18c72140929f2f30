use super::{Report, Rule};
use crate::resolve::Place;
use crate::{Diagnostic, Severity};

pub static RULE: Rule = Rule {
    code: "syntax",
    severity: Severity::Error,
    summary: "The text is not valid HCL.",
    explanation: "A mistake costs one error, near its cause, and the rest of the file is still checked. A bracket or a \
                  quote that is never closed is reported where it opens.",
    wrong: "output \"region\" {\n  value = \"europe-west1\n}",
    right: "output \"region\" {\n  value = \"europe-west1\"\n}",
};

pub fn check(place: Place<'_>, report: &mut Report) {
    for error in &place.piece.errors {
        report.add(Diagnostic::new(&RULE, error.span, error.message.clone()));
    }
}
