# A little of everything.
variable "zones" {
  type    = map(object({ size = number, tags = optional(list(string), []) }))
  default = {}
}

locals {
  names = [for name, zone in var.zones : "${name}-é" if zone.size > 0]
  sizes = {
    for name, zone in var.zones : upper(name) => zone.size * -2...
  }
  script = <<-EOT
    %{for name in local.names~}
    echo "${name}" $${HOME}
    %{endfor~}
  EOT
}

/* Between
   blocks. */
resource "google_storage_bucket" "logs" {
  count = length(local.names) >= 1 && !var.off ? 1 : 0 // One at most.
  name  = provider::google::name_from_id(var.ids[0].id, local.rest...)
  labels = merge(var.labels, {
    "a:b"     = "%{if var.on}yes%{else}no%{endif}\n"
    (var.key) = other.disks[*].id
  })

  lifecycle { prevent_destroy = true }
  versioning {
    enabled = (
      var.list.*.on.0 != null
    )
  }
}
top = "${join(",", [
  1.5e3,
])}!"
