use super::Rule;
use crate::Severity;

pub static RULE: Rule = Rule {
    code: "invalid-operand",
    severity: Severity::Error,
    summary: "An operator, a conditional, a loop or a template gets a value that it cannot use.",
    explanation: "Arithmetic takes numbers, conditions take bools, `for` takes a collection, and keys and \
                  interpolations take strings. The two results of a conditional must convert to one type, and a loop \
                  that makes an object must not repeat a key. Where Terraform may never evaluate it, such as in a \
                  branch of a conditional, it is a warning. Inside `try` or `can` it is not reported.",
    wrong: r#"
variable "public" {
  type = bool
}

output "ranges" {
  value = var.public ? ["0.0.0.0/0"] : ""
}
"#,
    right: r#"
variable "public" {
  type = bool
}

output "ranges" {
  value = var.public ? ["0.0.0.0/0"] : []
}
"#,
};
