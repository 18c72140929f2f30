resource "google_storage_bucket" "logs" {
  name = "logs"

  labels={"é😀"=var.team}

  /* é😀 */ # complete here
}
