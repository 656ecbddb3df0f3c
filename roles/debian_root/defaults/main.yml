---
debian_root_suite: trixie
# An address to use in place of mmdebstrap's default.
debian_root_mirror: null
