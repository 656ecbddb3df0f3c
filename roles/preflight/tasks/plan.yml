---
- name: Validate what was asked for
  tsbed_plan:
    variables: "{{ testbed_variables }}"
    servers: "{{ testbed_servers }}"
    clients: "{{ testbed_clients }}"
    testbed_lost_seconds: "{{ testbed_lost_seconds }}"
    storage_variables: "{{ testbed_storage_variables if __preflight_is_server else none }}"
  register: __preflight_plan
