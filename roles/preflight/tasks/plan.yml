---
- name: Validate what was asked for
  tsbed_plan:
    variables: "{{ testbed_variables }}"
    servers: "{{ testbed_servers }}"
    clients: "{{ testbed_clients }}"
    storage_variables: "{{ testbed_storage_variables if __preflight_is_server else none }}"
  register: __preflight_plan
