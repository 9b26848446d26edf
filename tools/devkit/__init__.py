"""What `./dev` runs. Uses only the standard library, so that a fresh machine can start it."""
