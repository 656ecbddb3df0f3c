---
mariadb_port: 13306
