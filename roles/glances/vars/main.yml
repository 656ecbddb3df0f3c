---
glances_plugins: [cpu, mem, memswap, diskio, network, load]
glances_command:
  - "{{ testbed_venv }}/bin/glances"
  - --config={{ testbed_home }}/glances.conf
  - --quiet
  - --time=1
  - --disable-check-update
  - --disable-plugin=all
  - --enable-plugin={{ glances_plugins | join(',') }}
  - --export=csv
glances_meter_command: [/usr/bin/python3, -I, "{{ testbed_home }}/meter.py"]
