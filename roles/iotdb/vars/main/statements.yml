---
__iotdb_database: root.{{ db_service_database }}

# METRICS is the driver's own word: it reads the gauges that start with the text after it.
__iotdb_statements:
  reset:
    - DELETE DATABASE {{ __iotdb_database }}
    - CREATE DATABASE {{ __iotdb_database }}
    # The first write creates the database's first regions, which no measured batch should pay for.
    - INSERT INTO {{ __iotdb_database }}.setup(time, first) VALUES (0, 0)
    - DELETE TIMESERIES {{ __iotdb_database }}.setup.first
  settle:
    - FLUSH
  backlog:
    - statement: METRICS queue{
      columns: '*name="@(flush|compaction*)"*'
  size:
    - statement: METRICS file_
      columns: '@(file_global_size{*|file_size{*name="mods"*)'
  describe:
    - SHOW VARIABLES
    - SHOW VERSION
  spelling: {time: "{us}", sensor: "s{id}", joint: ", ", sensors: "{all}"}
