---
dependencies:
  - role: testbed
