---
__preflight_is_server: "{{ inventory_hostname in testbed_servers }}"
__preflight_server: "{{ hostvars[preflight_server] }}"
__preflight_address: >-
  {{ __preflight_server.bench_address | default(none)
     or ('127.0.0.1' if testbed_on_loopback
         else __preflight_server.ansible_host | default(preflight_server)) }}
