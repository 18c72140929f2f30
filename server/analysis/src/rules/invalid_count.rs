use super::Rule;
use crate::Severity;

pub static RULE: Rule = Rule {
    code: "invalid-count",
    severity: Severity::Error,
    summary: "`count` is null, negative or a fraction.",
    explanation: "A `count` that is not a number at all is a `wrong-type`.",
    wrong: "resource \"google_pubsub_topic\" \"main\" {\n  count = -1\n  name  = \"orders\"\n}",
    right: "resource \"google_pubsub_topic\" \"main\" {\n  count = 1\n  name  = \"orders\"\n}",
};
