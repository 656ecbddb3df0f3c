mock_provider "aws" {
  mock_resource "aws_instance" {
    defaults = { public_ip = "203.0.113.1", private_ip = "10.77.0.1" }
  }
  mock_resource "aws_ebs_volume" {
    defaults = { id = "vol-0abc" }
  }
}

variables {
  availability_zone = "eu-central-1a"
  ssh_cidr          = "203.0.113.7/32"
  ssh_public_key    = "ssh-ed25519 AAAA"
}

run "the_papers_disks" {
  variables { data_volumes = 24 }

  assert {
    condition     = length(distinct(aws_volume_attachment.data[*].device_name)) == 24
    error_message = "Each volume needs an attachment of its own."
  }
  assert {
    condition     = alltrue([for host in aws_instance.host : host.placement_group == "tsbed"])
    error_message = "Both machines belong in the placement group."
  }
  assert {
    condition = alltrue([
      for rule in concat(
        values(aws_vpc_security_group_ingress_rule.database),
        values(aws_vpc_security_group_ingress_rule.datagrams),
      ) :
      rule.referenced_security_group_id == aws_security_group.host["m2"].id && rule.cidr_ipv4 == null
    ])
    error_message = "Only M2 may reach a database."
  }
  assert {
    condition     = alltrue([for rule in aws_vpc_security_group_ingress_rule.ssh : rule.cidr_ipv4 == "203.0.113.7/32"])
    error_message = "Only the given range may log in."
  }
  assert {
    condition = yamldecode(output.inventory).servers.hosts.m1 == {
      ansible_host    = "203.0.113.1"
      bench_address   = "10.77.0.1"
      storage_mode    = "raid60"
      storage_devices = [for _ in range(24) : "/dev/disk/by-id/nvme-Amazon_Elastic_Block_Store_vol0abc"]
    }
    error_message = "The inventory must describe M1."
  }
}

run "one_volume" {
  variables { data_volumes = 1 }

  assert {
    condition     = yamldecode(output.inventory).servers.hosts.m1.storage_mode == "device"
    error_message = "One volume is no array."
  }
}

run "a_count_that_makes_no_groups" {
  command = plan
  variables { data_volumes = 7 }
  expect_failures = [var.data_volumes]
}
