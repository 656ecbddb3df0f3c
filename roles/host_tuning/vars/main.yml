---
__host_tuning_settings:
  governor: "{{ host_tuning_governor }}"
  swappiness: "{{ host_tuning_swappiness }}"
  transparent_hugepages: "{{ host_tuning_transparent_hugepages }}"
  read_ahead_kb: >-
    {{ host_tuning_read_ahead_kb if inventory_hostname in testbed_servers else none }}
  open_files: "{{ host_tuning_open_files }}"
