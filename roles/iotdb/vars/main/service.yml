---
__iotdb_ready_file: "{{ db_service_run_dir }}/state"
__iotdb_internal_ports:
  cn_internal_port: "{{ iotdb_confignode_port | int }}"
  cn_consensus_port: "{{ iotdb_confignode_consensus_port | int }}"
  dn_internal_port: "{{ iotdb_datanode_port | int }}"
  dn_mpp_data_exchange_port: "{{ iotdb_exchange_port | int }}"
  dn_schema_region_consensus_port: "{{ iotdb_schema_consensus_port | int }}"
  dn_data_region_consensus_port: "{{ iotdb_data_consensus_port | int }}"
__iotdb_fixed_settings:
  timestamp_precision: us
  dn_rpc_address: "{{ db_service_address }}"
  dn_rpc_port: "{{ iotdb_port | int }}"
  cn_internal_address: 127.0.0.1
  dn_internal_address: 127.0.0.1
  cn_seed_config_node: 127.0.0.1:{{ iotdb_confignode_port }}
  dn_seed_config_node: 127.0.0.1:{{ iotdb_confignode_port }}
  # No statement tells the size on disk or the work in the background.
  dn_metric_reporter_list: PROMETHEUS
  dn_metric_prometheus_reporter_port: "{{ iotdb_metrics_port | int }}"
__iotdb_settings:
  wal_mode: ASYNC
  # The two nodes start together, and the default is 5 s.
  dn_join_cluster_retry_interval_ms: 100
  # Nothing reads them, and they slow its start.
  cn_metric_level: "OFF"
  # It would refuse all writes once a disk that others use too is 95% full.
  disk_space_warning_threshold: 0.001

# What SHOW VARIABLES calls the few settings that the server reports.
__iotdb_reported:
  ClusterName: cluster_name
  ConfigNodeConsensusProtocolClass: config_node_consensus_protocol_class
  DataRegionConsensusProtocolClass: data_region_consensus_protocol_class
  DataRegionPerDataNode: data_region_per_data_node
  DataReplicationFactor: data_replication_factor
  DiskSpaceWarningThreshold: disk_space_warning_threshold
  ReadConsistencyLevel: read_consistency_level
  SchemaRegionConsensusProtocolClass: schema_region_consensus_protocol_class
  SchemaRegionPerDataNode: schema_region_per_data_node
  SchemaReplicationFactor: schema_replication_factor
  SeriesSlotExecutorClass: series_partition_executor_class
  SeriesSlotNum: series_slot_num
  TimestampPrecision: timestamp_precision
__iotdb_syncs: "{{ db_service_settings.wal_mode | default('') == 'SYNC' }}"

__iotdb_percent_mb: "{{ ansible_facts.tsbed_host.memory_mb / 100 }}"
__iotdb_direct_mb: "{{ (__iotdb_percent_mb * iotdb_datanode_direct_percent | float) | int }}"
__iotdb_shared_options:
  - -Dlogback.configurationFile={{ db_service_config_dir }}/logback.xml
  - -DTSFILE_CONF={{ db_service_config_dir }}
  - -Dfile.encoding=UTF-8
  - -Djava.io.tmpdir={{ db_service_run_dir }}/tmp
  - -XX:-UsePerfData # a file in /tmp
  - -XX:+ExitOnOutOfMemoryError
  - --add-opens=java.base/java.io=ALL-UNNAMED
  - --add-opens=java.base/java.lang=ALL-UNNAMED
  - --add-opens=java.base/java.net=ALL-UNNAMED
  - --add-opens=java.base/java.nio=ALL-UNNAMED
  - --add-opens=java.base/java.util=ALL-UNNAMED
  - --add-opens=java.base/java.util.concurrent=ALL-UNNAMED
  - --add-opens=java.base/sun.nio.ch=ALL-UNNAMED
__iotdb_options:
  confignode:
    - -Dnode=ConfigNode
    - -DCONFIGNODE_HOME={{ db_service_data_dir }}
    - -DCONFIGNODE_CONF={{ db_service_config_dir }}
    - -Xmx{{ (__iotdb_percent_mb * iotdb_confignode_heap_percent | float) | int }}m
    # No row passes through it, so it is set to start fast rather than to run fast.
    - -XX:TieredStopAtLevel=1
    - -XX:+UseSerialGC
  datanode:
    - -Dnode=DataNode
    - -DIOTDB_HOME={{ db_service_data_dir }}
    - -DIOTDB_CONF={{ db_service_config_dir }}
    - -Xmx{{ (__iotdb_percent_mb * iotdb_datanode_heap_percent | float) | int }}m
    - -XX:MaxDirectMemorySize={{ __iotdb_direct_mb }}m
    - -DOFF_HEAP_MEMORY={{ __iotdb_direct_mb }}M
    - -XX:+UseG1GC

__iotdb_service:
  build: IoTDB {{ __iotdb_version }}, its makers' jars, as one ConfigNode and one DataNode
  packages:
    iotdb: "{{ __iotdb_version }}"
    java: "{{ __iotdb_runtime.stdout | default('') }}"
  run: "{{ testbed_unprivileged }}"
  command:
    - /usr/bin/python3
    - -I
    - "{{ __iotdb_home }}/launcher.py"
    - --java={{ __iotdb_java }}
    - --jars={{ __iotdb_jars }}
    - --config={{ db_service_config_dir }}
    - --data={{ db_service_data_dir }}
    - --run={{ db_service_run_dir }}
    - --host={{ db_service_address }}
    - --port={{ iotdb_port }}
    - --internal-port={{ iotdb_datanode_port }}
    - --password-file={{ testbed_password_file }}
    - --database={{ __iotdb_database }}
  configs:
    iotdb-system.properties: "{{ lookup('ansible.builtin.template', 'system.properties.j2') }}"
    confignode.options: >-
      {{ lookup('ansible.builtin.template', 'options.j2',
                template_vars={'iotdb_node': 'confignode'}) }}
    datanode.options: >-
      {{ lookup('ansible.builtin.template', 'options.j2',
                template_vars={'iotdb_node': 'datanode'}) }}
    logback.xml: "{{ lookup('ansible.builtin.file', 'logback.xml', rstrip=false) }}"
  settings: "{{ __iotdb_settings }}"
  fixed_settings: "{{ __iotdb_fixed_settings | combine(__iotdb_internal_ports) }}"
  # The first start writes many of them into the data folder, and later ones refuse a change.
  seed_inputs: ["{{ db_service_all_settings }}"]
  # No other user may flush.
  user: root
  ports: >-
    {{ [[db_service_address, iotdb_port | int], [db_service_address, iotdb_metrics_port | int]]
       + ['127.0.0.1'] | product(__iotdb_internal_ports.values()) | map('list') | list }}
  binds_everywhere: true
  ready: {file: "{{ __iotdb_ready_file }}", word: ready}
  stop_signal: TERM
  driver: iotdb
  driver_options:
    device_sensors: "{{ db_service_schema.device_sensors | int }}"
    aligned: "{{ db_service_schema.aligned | bool }}"
    metrics_port: "{{ iotdb_metrics_port | int }}"
  statements: "{{ __iotdb_statements }}"
  readback:
    about:
      edition: Apache
      syncs: "{{ __iotdb_syncs }}"
      compresses: true
      acknowledges: >-
        {{ 'The write-ahead log is synced to disk.' if __iotdb_syncs
           else 'The rows are in memory, and not yet in a synced log: a crash can lose them.' }}
    rename: "{{ __iotdb_reported | combine({'Version': 'about.version'}) }}"
    unreported: >-
      {{ (__iotdb_settings | list + __iotdb_fixed_settings | list + __iotdb_internal_ports | list)
         | reject('in', __iotdb_reported.values()) | list }}
