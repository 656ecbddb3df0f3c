---
provisioner:
  options: {tags: "databases"}
