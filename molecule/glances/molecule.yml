---
provisioner:
  options: {tags: "glances"}
