//! What the embedded pack holds.

use semver::Version;
use tfsense_schema_data::{Catalog, Fit, Presence, ProviderAddress, Schema, TypeKind};

fn at(name: &str, version: &str) -> &'static Schema {
    let provider = Catalog::embedded().provider(&ProviderAddress::hashicorp(name));
    provider.expect("it is embedded").at(&Version::parse(version).expect("it is a version"))
}

#[test]
fn a_release_is_whole() {
    let google = at("google", "7.33.0");
    assert_eq!(google.fit(), Fit::Exact);
    assert_eq!(TypeKind::ALL.map(|kind| google.types(kind).len()), [1242, 426, 6]);
    assert_eq!(google.functions().unwrap().len(), 6);
    assert!(google.config().body.attribute("project").is_some());
    let instance = &google.block(TypeKind::Resource, "google_compute_instance").unwrap().body;
    assert_eq!(instance.attribute("id").unwrap().presence, Presence::ReadOnly);
    let disk = instance.block("boot_disk").unwrap();
    assert_eq!((disk.min_items, disk.max_items), (1, Some(1)));
}
