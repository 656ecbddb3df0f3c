---
# Wiring only, since this file outranks an inventory's variables. Defaults live in the roles.
testbed_servers: "{{ groups.servers | default([]) }}"
testbed_clients: "{{ groups.clients | default([]) }}"
