use super::Rule;
use crate::Severity;

pub static RULE: Rule = Rule {
    code: "invalid-for-each",
    severity: Severity::Error,
    summary: "`for_each` has a value that it cannot go over.",
    explanation: "A resource or a module takes a map or a set of strings that is not sensitive. A `dynamic` or \
                  `import` block takes any collection. None takes null. It is a warning where only a plan knows the \
                  type, as for the result of a loop over a variable.",
    wrong: "resource \"google_pubsub_topic\" \"all\" {\n  for_each = [\"orders\"]\n  name     = each.key\n}",
    right: "resource \"google_pubsub_topic\" \"all\" {\n  for_each = toset([\"orders\"])\n  name     = each.key\n}",
};
