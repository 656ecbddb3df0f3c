---
- name: Refuse a server that the clients, or the other servers, cannot reach
  tsbed_network:
    state: reachable
    address: "{{ __preflight_address }}"
    ports: "{{ hostvars[preflight_server].__preflight_plan.ports }}"
  loop: "{{ testbed_servers }}"
  loop_control:
    loop_var: preflight_server
  register: __preflight_paths
  when:
    - inventory_hostname in testbed_clients or inventory_hostname != preflight_server
    - not testbed_on_loopback

# A name may mean another address to the server than to the client, whose view counts.
- name: Refuse ports that are taken
  tsbed_network:
    state: free
    address: >-
      {{ hostvars[testbed_client].__preflight_paths
         .results[testbed_servers.index(preflight_server)].address | default(__preflight_address) }}
    ports: "{{ __preflight_plan.ports }}"
  vars:
    preflight_server: "{{ inventory_hostname }}"
  register: __preflight_listen
  when: __preflight_is_server
