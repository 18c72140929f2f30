use super::Rule;
use crate::Severity;

pub static RULE: Rule = Rule {
    code: "invalid-reference",
    severity: Severity::Error,
    summary: "A reference is incomplete, or is not available where it is written.",
    explanation: "`each` needs `for_each`, `count` needs `count`, and `self` needs a provisioner, a connection or a \
                  postcondition. `path` and `terraform` have a fixed set of attributes. A destroy-time provisioner \
                  cannot refer to the rest of the module. A data source inside a `check` block belongs to that block. \
                  A resource that refers to itself, and `each` or `count` in the inputs of a module that is not \
                  repeated, fail only at plan and are warnings.",
    wrong: "resource \"google_pubsub_topic\" \"all\" {\n  name = each.key\n}",
    right: "resource \"google_pubsub_topic\" \"all\" {\n  for_each = toset([\"orders\"])\n  name     = each.key\n}",
};
