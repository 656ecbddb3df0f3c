---
platforms:
  - {name: "${TSBED_TEST_NETWORK}-m1", image: "${TSBED_TEST_DEBIAN_12}", groups: [servers]}
  - {name: "${TSBED_TEST_NETWORK}-m2", image: "${TSBED_TEST_DEBIAN_12}", groups: [clients]}
provisioner:
  options: {tags: "bench_client"}
