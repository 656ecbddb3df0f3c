---
# How long a server may take to answer, and to end before it is killed.
db_service_start_seconds: 300
db_service_stop_seconds: 120
# With separate hosts, nftables turns away all but the client while a server runs.
db_service_fence: true
db_service_supervisor: supervisor==4.3.0
