---
platforms:
  - name: ${TSBED_TEST_NETWORK}-m1
    image: ${TSBED_TEST_DEBIAN_12}
    groups: [servers, clients]
    devices: ["${TSBED_TEST_DISK}"]
provisioner:
  options: {tags: "storage"}
  inventory:
    group_vars:
      all:
        storage_mode: device
        storage_devices: ["${TSBED_TEST_DISK}"]
        storage_stripe_unit_kb: 64
        storage_stripe_width: 4
        storage_mount: /srv/bench-data
