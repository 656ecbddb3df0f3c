---
provisioner:
  options: {tags: "testbed"}
