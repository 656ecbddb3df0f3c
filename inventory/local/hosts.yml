---
# One machine is both the server (M1) and the client (M2).
all:
  hosts:
    localhost:
      ansible_connection: local
  children:
    servers:
      hosts:
        localhost:
    clients:
      hosts:
        localhost:
  vars:
    source: portable
    host_tuning_enabled: false
