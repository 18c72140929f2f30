use super::Rule;
use crate::Severity;

pub static RULE: Rule = Rule {
    code: "not-constant",
    severity: Severity::Error,
    summary: "A reference or a function call stands where only a constant can.",
    explanation: "A variable's default, a description, a flag such as `sensitive` and the values in a `.tfvars` file \
                  are read before anything can be evaluated. Work the value out in a local instead.",
    wrong: "variable \"name\" {\n  default = lower(\"Shop\")\n}",
    right: "variable \"name\" {\n  default = \"shop\"\n}",
};
