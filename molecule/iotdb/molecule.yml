---
platforms:
  - {name: "${TSBED_TEST_NETWORK}-m1", image: "${TSBED_TEST_DEBIAN_12}", groups: [servers]}
  - {name: "${TSBED_TEST_NETWORK}-m2", image: "${TSBED_TEST_DEBIAN_12}", groups: [clients]}
provisioner:
  options: {tags: "databases"}
  inventory:
    group_vars:
      all:
        db: iotdb
        source: portable
        repository: null
scenario:
  test_sequence: [create, check, converge, idempotence, verify, destroy]
