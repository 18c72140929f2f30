use super::Rule;
use crate::Severity;

pub static RULE: Rule = Rule {
    code: "invalid-call",
    severity: Severity::Error,
    summary: "A function gets too few or too many arguments, or ones that it refuses.",
    explanation: "Types are always checked. Constant values are checked for the common functions, such as the \
                  pattern of `format` or `regex` and the range of `cidrsubnet`. Where Terraform may never evaluate \
                  it, such as in a branch of a conditional, it is a warning. Inside `try` or `can` it is not \
                  reported. A wrong number of arguments is a warning there too.",
    wrong: "output \"zones\" {\n  value = join([\"a\", \"b\"], \",\")\n}",
    right: "output \"zones\" {\n  value = join(\",\", [\"a\", \"b\"])\n}",
};
