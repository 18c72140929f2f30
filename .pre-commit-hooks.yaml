# These run the tfsense on PATH: pre-commit cannot build a member of a Cargo workspace.
- id: tfsense-check
  name: tfsense check
  description: Reports what Terraform would reject.
  entry: tfsense check
  language: system
  files: (\.(tf|tofu|tfvars)(\.json)?|\.(tftest|tofutest|tfmock|terraform\.lock)\.hcl|\.tfsense\.toml)$
  # A change to one file can break another, even in a module that calls this one.
  pass_filenames: false

- id: tfsense-fmt
  name: tfsense fmt
  description: Formats as terraform fmt does.
  entry: tfsense fmt
  language: system
  files: \.(tf|tofu|tfvars|(tftest|tofutest|tfmock)\.hcl)$
  require_serial: true
