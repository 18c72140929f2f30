use super::Rule;
use crate::Severity;

pub static RULE: Rule = Rule {
    code: "null-argument",
    severity: Severity::Error,
    summary: "An argument that needs a value is null.",
    explanation: "Null is the same as leaving an argument out, so a required one cannot be null. Nor can the default \
                  of a variable with `nullable = false`, or its value if it has no default. In a nested block that \
                  also holds unknown values only a plan fails, and it is a warning.",
    wrong: "resource \"google_pubsub_topic\" \"main\" {\n  name = null\n}",
    right: "resource \"google_pubsub_topic\" \"main\" {\n  name = \"orders\"\n}",
};
