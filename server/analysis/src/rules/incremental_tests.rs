//! Whatever is kept from one version of a module to the next, the findings are those of a fresh start.

use std::sync::Arc;

use tfsense_syntax::Span;

use crate::fixture::Fixture;
use crate::{Child, Diagnostic, Module, SourceFile};

const MODULE: &str = r#"
variable "pools" {
  type    = map(object({ size = number }))
  default = {}
}
# The names.
locals {
  prefix = "shop"
  names  = [for name, pool in var.pools : "${local.prefix}-${name}-${pool.size}"]
}
resource "google_pubsub_topic" "all" {
  for_each = var.pools
  name     = each.key
  labels   = { first = terraform_data.first.id }
}
resource "terraform_data" "first" {
  input = [local.names, data.google_project.this.number]
}
# file: other.tf
data "google_project" "this" {}
provider "google" {
  alias = "europe"
}
module "net" {
  source = "./net"
  name   = google_pubsub_topic.all["a"].name
}
resource "kubernetes_namespace_v1" "shop" {
  count = 1
  dynamic "metadata" {
    for_each = local.names
    content { name = metadata.value }
  }
}
output "id" { value = [module.net.id, kubernetes_namespace_v1.shop[0].id] }
# file: override.tf
resource "terraform_data" "first" {
  triggers_replace = local.prefix
}
# file: prod.tfvars
pools = { a = { size = 1 } }
# file: net/main.tf
variable "name" { type = string }
output "id" { value = var.name }
"#;

const TYPED: [&str; 18] = [
    "",
    "x",
    "\n",
    "\"",
    "{",
    "}",
    "[",
    ".",
    "#",
    "1",
    "\ncount = 1\n",
    "\nprovider = google.europe\n",
    "\ndepends_on = [terraform_data.first]\n",
    "local.names",
    "s",
    "\nsensitive = true\n",
    "var.pools",
    "\ndefault = 1\n",
];

fn findings(module: &Module) -> Vec<Vec<Diagnostic>> {
    module.file_ids().map(|file| module.diagnostics(file)).collect()
}

fn rebuilt(module: &Module, files: Vec<SourceFile>, child: Option<Arc<Module>>, keeps: bool) -> Arc<Module> {
    let mut context = module.context().clone();
    context.children.extend(child.map(|child| ("net".into(), Child::Loaded(child))));
    Module::new(module.directory().clone(), files, context, keeps.then_some(module))
}

fn edited(module: &Module, random: &mut fastrand::Rng) -> Vec<SourceFile> {
    let mut files = module.files().to_vec();
    let file = &mut files[random.usize(..module.files().len())];
    let start = random.u32(..=file.tree.len());
    let end = (start + random.u32(..3) * random.u32(..3)).min(file.tree.len());
    *file = file.edited(Span::new(start, end), TYPED[random.usize(..TYPED.len())]);
    files
}

fn afresh(module: &Module, child: Option<Arc<Module>>) -> Arc<Module> {
    let files = module.files().iter().map(|file| SourceFile::parse(file.path.clone(), file.kind, &file.tree.text()));
    rebuilt(module, files.collect(), child, false)
}

#[test]
fn kept_findings_equal_fresh_ones() {
    let start = Fixture::new(MODULE).module;
    assert_eq!(findings(&start).concat(), []);
    for seed in 0..150 {
        let (mut random, mut module) = (fastrand::Rng::with_seed(seed), start.clone());
        for _ in 0..4 {
            let child = module.child("net").unwrap().clone();
            module = match random.u8(..5) {
                0 => {
                    let child = rebuilt(&child, edited(&child, &mut random), None, true);
                    rebuilt(&module, module.files().to_vec(), Some(child), true)
                }
                _ => rebuilt(&module, edited(&module, &mut random), None, true),
            };
            let fresh = afresh(&module, Some(afresh(module.child("net").unwrap(), None)));
            assert_eq!(findings(&module), findings(&fresh), "seed {seed}");
        }
    }
}

#[test]
fn a_changed_value_reaches_those_that_use_it_through_locals() {
    let module = Fixture::new(MODULE).module;
    findings(&module);
    for (old, new) in [("size = number", "sise = number"), ("\"shop\"", "[]"), ("for_each = var.pools", "")] {
        let edited = replaced(&module, old, new);
        assert_ne!(findings(&edited).concat(), [], "{new}");
        assert_eq!(findings(&edited), findings(&afresh(&edited, None)), "{new}");
    }
}

fn replaced(module: &Module, old: &str, new: &str) -> Arc<Module> {
    let mut files = module.files().to_vec();
    let file = files.iter_mut().find(|file| file.name() == "main.tf").unwrap();
    let start = file.tree.text().find(old).unwrap() as u32;
    *file = file.edited(Span::new(start, start + old.len() as u32), new);
    rebuilt(module, files, None, true)
}

#[test]
fn an_edit_inside_a_resource_leaves_the_rest_of_the_module_checked() {
    let module = Fixture::new(MODULE).module;
    findings(&module);
    let with = |old, new| replaced(&module, old, new);
    assert!(with("each.key", "\"topic\"").judges_like(&module));
    assert!(!with("for_each = var.pools", "").judges_like(&module));
}
