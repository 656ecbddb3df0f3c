---
# With nofail a host boots without its data disks; a benchmark then sees that they are missing.
storage_mount_options: noatime,nofail
