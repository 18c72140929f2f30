use super::Rule;
use crate::Severity;

pub static RULE: Rule = Rule {
    code: "invalid-index",
    severity: Severity::Error,
    summary: "A value cannot be indexed, or has no element at the index.",
    explanation: "Sets, strings, numbers and null have no indexes, and a list of known length ends. Where Terraform \
                  may never evaluate it, such as in a branch of a conditional, it is a warning. Inside `try` or `can` \
                  it is not reported.",
    wrong: "variable \"zones\" {\n  type = set(string)\n}\n\noutput \"first\" {\n  value = var.zones[0]\n}",
    right: "variable \"zones\" {\n  type = set(string)\n}\n\noutput \"first\" {\n  value = sort(var.zones)[0]\n}",
};
