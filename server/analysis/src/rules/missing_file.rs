use super::Rule;
use crate::Severity;

pub static RULE: Rule = Rule {
    code: "missing-file",
    severity: Severity::Warning,
    summary: "A function reads a file that does not exist.",
    explanation: "Only a constant path is checked, relative to the module's folder, and only where it is sure to be \
                  read. It is a warning, since a build step may write the file before Terraform runs.",
    wrong: "output \"script\" {\n  value = file(\"${path.module}/start.sh\")\n}",
    right: "output \"script\" {\n  value = file(\"${path.module}/start.sh\")\n}\n# file: start.sh\necho started",
};
