use super::Rule;
use crate::Severity;

pub static RULE: Rule = Rule {
    code: "instance-key",
    severity: Severity::Error,
    summary: "A reference lacks an instance key, or has one too many.",
    explanation: "A block with `count` or `for_each` is a collection of instances, and a block without them is a \
                  single object. A missing key after a module call, and `count.index` or `each.key` after a single \
                  object, fail only at plan and are warnings.",
    wrong: r#"
resource "google_pubsub_topic" "main" {
  count = 1
  name  = "orders"
}

output "id" {
  value = google_pubsub_topic.main.id
}
"#,
    right: r#"
resource "google_pubsub_topic" "main" {
  count = 1
  name  = "orders"
}

output "id" {
  value = google_pubsub_topic.main[0].id
}
"#,
};
