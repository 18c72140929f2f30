//! What is published, and when.

use serde_json::json;

use crate::support::{Client, Project, range};

#[test]
fn each_version_gets_its_diagnostics_and_closing_clears_them() {
    let project = Project::new("output \"a\" {\n  value = var.b\n}\n");
    let mut client = Client::start(&project);
    client.open("main.tf");
    assert_eq!(client.codes("main.tf"), ["undeclared-reference"]);
    client.change("main.tf", json!([{ "range": range((1, 10), (1, 15)), "text": "1" }]));
    assert_eq!(client.codes("main.tf"), [""; 0]);
    client.set_text("main.tf", "output \"a\" {\n  value = var.c\n}\n");
    assert_eq!(client.codes("main.tf"), ["undeclared-reference"]);
    client.close("main.tf");
    client.wait_for_codes("main.tf", &[]);
    assert_eq!(project.check(&[]), ["main.tf:2 undeclared-reference"]);
}
