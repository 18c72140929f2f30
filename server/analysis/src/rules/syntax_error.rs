use tfsense_syntax::Span;

use super::{Report, Rule};
use crate::resolve::Place;
use crate::{Diagnostic, FileKind, Severity};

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
    if is_flattened_link(place) {
        let message = "This file holds only a path, as a symbolic link does that was checked out or copied as plain \
                       text. Restore the link.";
        return report.add(Diagnostic::new(&RULE, Span::new(0, place.piece.text.len() as u32), message));
    }
    for error in &place.piece.errors {
        report.add(Diagnostic::new(&RULE, error.span, error.message.clone()));
    }
}

/// Git does this to links where `core.symlinks` is off.
fn is_flattened_link(place: Place<'_>) -> bool {
    let text = &place.piece.text;
    !place.piece.errors.is_empty()
        && place.source().tree.pieces().len() == 1
        && !text.contains(char::is_whitespace)
        && text.rsplit('/').next().and_then(FileKind::of).is_some()
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::fixture::check_diagnostics;

    #[test]
    fn a_link_that_became_text_is_named_as_the_cause() {
        check_diagnostics(
            "../common/tags.tf",
            expect![[r#"
            1 error syntax «../common/tags.tf» This file holds only a path, as a symbolic link does that was checked out or copied as plain text. Restore the link.
        "#]],
        );
    }
}
