---
iotdb_port: 16667
iotdb_metrics_port: 19092
# Between the ConfigNode and the DataNode. Only the server's own loopback reaches them.
iotdb_confignode_port: 20710
iotdb_confignode_consensus_port: 20720
iotdb_datanode_port: 20730
iotdb_exchange_port: 20740
iotdb_schema_consensus_port: 20750
iotdb_data_consensus_port: 20760

# The most that each JVM may take, in per cent of the host's memory.
iotdb_datanode_heap_percent: 40
iotdb_datanode_direct_percent: 10
iotdb_confignode_heap_percent: 10

# In place of Maven's default repository. Like testbed_proxy, its address may hold a login.
iotdb_maven_mirror: null
