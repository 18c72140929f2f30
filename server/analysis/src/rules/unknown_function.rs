use super::Rule;
use crate::Severity;

pub static RULE: Rule = Rule {
    code: "unknown-function",
    severity: Severity::Error,
    summary: "Neither Terraform, OpenTofu nor the provider has the function.",
    explanation: "A provider's functions also need the provider in `required_providers`. It is a warning where \
                  Terraform may never make the call, and inside `try` or `can`, which would hide it for ever. The \
                  functions of a provider without a schema are not checked.",
    wrong: "output \"name\" {\n  value = lowr(\"Shop\")\n}",
    right: "output \"name\" {\n  value = lower(\"Shop\")\n}",
};
