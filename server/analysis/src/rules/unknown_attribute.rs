use super::Rule;
use crate::Severity;

pub static RULE: Rule = Rule {
    code: "unknown-attribute",
    severity: Severity::Error,
    summary: "A resource, a module or an object does not have the attribute.",
    explanation: "It is a warning where only a plan knows the type: for `each.value`, a loop over an unknown \
                  collection, an instance chosen by an expression, and what is inside a module's output. Where \
                  Terraform may never evaluate it, such as in a branch of a conditional, it is a warning. Inside \
                  `try` or `can` it is not reported. The exception is an attribute that a resource's schema lacks, \
                  which nothing hides.",
    wrong: r#"
variable "network" {
  type = object({ name = string })
}

output "name" {
  value = var.network.title
}
"#,
    right: r#"
variable "network" {
  type = object({ name = string })
}

output "name" {
  value = var.network.name
}
"#,
};
