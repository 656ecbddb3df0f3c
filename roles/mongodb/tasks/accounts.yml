---
- name: Install the driver that the next task uses
  ansible.builtin.import_role:
    name: testbed
    tasks_from: python.yml
  vars:
    testbed_python_packages: "{{ __mongodb_driver_packages }}"

# A server without users lets its own host create the first, with roles of `admin` only.
- name: Create MongoDB's user
  community.mongodb.mongodb_user:
    login_host: mongodb://{{ __mongodb_socket | urlencode | replace('/', '%2F') }}
    database: admin
    name: "{{ db_service_user }}"
    password: "{{ db_service_password }}"
    roles:
      - readWriteAnyDatabase
      - clusterMonitor # to read the settings
      - hostManager # to settle with fsync
  vars:
    ansible_python_interpreter: "{{ testbed_venv }}/bin/python"
  no_log: true
