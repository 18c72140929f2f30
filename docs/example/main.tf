# A small module with five mistakes in it, for `tfsense check docs/example`.

terraform {
  required_providers {
    google     = { source = "hashicorp/google", version = "~> 7.33.0" }
    kubernetes = { source = "hashicorp/kubernetes", version = "~> 3.1.0" }
  }
}

variable "region" {
  description = "Where the shop runs."
  type        = string
  default     = "europe-west1"
}

resource "google_storage_bucket" "assets" {
  name = "shop-assets"
}

resource "google_compute_subnetwork" "nodes" {
  name         = "nodes"
  network      = "default"
  region       = var.region
  ip_cidr_rang = "10.10.0.0/20"
  stack_type   = "IPV4"
}

resource "kubernetes_config_map_v1" "shop" {
  metadata = {
    name = "shop"
  }

  data = {
    ASSETS = google_storage_bucket.assets.ur
  }
}
