---
# A variant with `cluster: true`: each server holds a shard in sensor_data_local, and a Distributed
# table sensor_data over all. ON CLUSTER would need a Keeper, so each server is sent `reset` itself.
__clickhouse_is_cluster: "{{ db_service_target.cluster | default(false) }}"
__clickhouse_cluster_name: tsbed

__clickhouse_shard_reset: >-
  {{ __clickhouse_statements.reset | map('regex_replace', '\bsensor_data\b', 'sensor_data_local') }}
__clickhouse_distributed_reset:
  - DROP TABLE IF EXISTS sensor_data
  - >-
    CREATE TABLE sensor_data AS sensor_data_local ENGINE =
    Distributed({{ __clickhouse_cluster_name }}, {{ db_service_database }}, sensor_data_local,
    sensor_id)
__clickhouse_shard_count: >-
  SELECT count() AS `cluster.shards` FROM system.clusters
  WHERE cluster = '{{ __clickhouse_cluster_name }}'

# The digest is the single server's, which the Distributed table adds up over the shards.
__clickhouse_cluster_statements:
  reset: "{{ __clickhouse_shard_reset + __clickhouse_distributed_reset }}"
  backlog:
    - statement: SELECT count() FROM cluster({{ __clickhouse_cluster_name }}, system, merges)
  size:
    - statement: >-
        SELECT sum(bytes_on_disk) FROM cluster({{ __clickhouse_cluster_name }}, system, parts)
        WHERE active AND database = '{{ db_service_database }}'
  describe: "{{ __clickhouse_statements.describe + [__clickhouse_shard_count] }}"

# What a cluster changes in __clickhouse_service.
__clickhouse_cluster:
  secrets:
    config.d/shards.xml: "{{ lookup('ansible.builtin.template', 'shards.xml.j2') }}"
  settings:
    cluster.shards: "{{ testbed_servers | length }}"
    # Else a server acknowledges rows that it has only queued for the other shards.
    profile.insert_distributed_sync: 1
  statements: >-
    {{ __clickhouse_statements | dict2items | rejectattr('key', 'eq', 'rollup') | items2dict
       | combine(__clickhouse_cluster_statements) }}
__clickhouse_single:
  secrets: {}
  settings: {}
  statements: "{{ __clickhouse_statements }}"
__clickhouse_shape: "{{ __clickhouse_cluster if __clickhouse_is_cluster else __clickhouse_single }}"
