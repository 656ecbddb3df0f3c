---
platforms:
  - {name: "${TSBED_TEST_NETWORK}-m1", image: "${TSBED_TEST_DEBIAN_13}", groups: [servers, clients]}
provisioner:
  options: {tags: "databases"}
  inventory:
    group_vars:
      all:
        db: timescaledb
