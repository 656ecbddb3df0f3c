---
- name: Refuse a server that the client cannot reach
  tsbed_network:
    state: reachable
    address: "{{ __preflight_address }}"
    ports: "{{ __preflight_plan.ports }}"
  register: __preflight_path
  when: inventory_hostname in testbed_clients and not testbed_on_loopback

# A name may mean another address to the server than to the client, whose view counts.
- name: Refuse ports that are taken
  tsbed_network:
    state: free
    address: >-
      {{ hostvars[testbed_client].__preflight_path.address | default(__preflight_address) }}
    ports: "{{ __preflight_plan.ports }}"
  register: __preflight_listen
  when: __preflight_is_server
