use super::Rule;
use crate::Severity;

pub static RULE: Rule = Rule {
    code: "undeclared-reference",
    severity: Severity::Error,
    summary: "A reference names something that the module does not declare.",
    explanation: "Variables, locals, resources, data sources and module calls must be declared in the same folder. \
                  Neither `try` nor a conditional hides the fault. It is a warning where `terraform validate` does \
                  not look: in the `content` of a `dynamic` block whose collection is unknown or empty, in a provider \
                  block that no resource uses, and in tests. Nothing is reported while a syntax error may hide a \
                  declaration.",
    wrong: "variable \"region\" {}\n\noutput \"region\" {\n  value = var.regoin\n}",
    right: "variable \"region\" {}\n\noutput \"region\" {\n  value = var.region\n}",
};
