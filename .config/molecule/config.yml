---
# The base of every scenario. tests/hosts/test_molecule.py sets the TSBED_TEST_ variables.
prerun: false
dependency: {enabled: false}
platforms:
  - {name: "${TSBED_TEST_NETWORK}-m1", image: "${TSBED_TEST_DEBIAN_12}", groups: [servers, clients]}
ansible:
  cfg:
    defaults:
      roles_path: ${MOLECULE_PROJECT_DIRECTORY}/roles
      library: ${MOLECULE_PROJECT_DIRECTORY}/plugins/modules
      module_utils: ${MOLECULE_PROJECT_DIRECTORY}/plugins/module_utils
      action_plugins: ${MOLECULE_PROJECT_DIRECTORY}/plugins/action
      filter_plugins: ${MOLECULE_PROJECT_DIRECTORY}/plugins/filter
      interpreter_python: /usr/bin/python3
      display_skipped_hosts: false
      internal_poll_interval: 0.02
    connection: {pipelining: true}
  playbooks:
    create: ../_shared/create.yml
    converge: ../_shared/converge.yml
    destroy: ../_shared/destroy.yml
provisioner:
  inventory:
    group_vars:
      all:
        scale: smoke
        db: influxdb
        source: packages
        repository: distribution
        testbed_proxy: ${TSBED_TEST_PROXY}
        results_dir: ${MOLECULE_EPHEMERAL_DIRECTORY}/results
        ansible_connection: community.docker.docker
        ansible_become: false # the engine's exec is root already
scenario:
  test_sequence: [create, converge, idempotence, side_effect, verify, destroy]
verifier:
  name: testinfra
  directory: .
  options: {p: "no:cacheprovider", v: true}
