---
dependencies:
  - role: db_service
