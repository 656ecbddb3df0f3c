---
# Free until a database starts, and open in any firewall that the benchmark can pass.
__baseline_port: "{{ hostvars[testbed_server].__preflight_plan.ports.values() | first }}"
__baseline_address: "{{ hostvars[testbed_server].__preflight_listen.address }}"
__baseline_file: "{{ storage_mount }}/.tsbed-baseline"
__baseline_disk: "{{ baseline_disk | bool and inventory_hostname == testbed_server }}"
