---
debian_root_suite: trixie
