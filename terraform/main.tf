locals {
  hosts = { m1 = var.server_type, m2 = var.client_type }
  # Only labels: the instance sees NVMe devices, in any order.
  attachments = [for letter in split("", "bcdefghijklmnopqrstuvwxy") : "/dev/sd${letter}"]
}

data "aws_ami" "debian" {
  most_recent = true
  owners      = ["136693071363"] # Debian
  filter {
    name   = "name"
    values = ["debian-12-amd64-*"]
  }
}

resource "aws_key_pair" "testbed" {
  key_name_prefix = "${var.name}-"
  public_key      = var.ssh_public_key
}

resource "aws_placement_group" "testbed" {
  name     = var.name
  strategy = "cluster"
}

resource "aws_instance" "host" {
  for_each               = local.hosts
  ami                    = coalesce(var.ami, data.aws_ami.debian.id)
  instance_type          = each.value
  subnet_id              = aws_subnet.testbed.id
  placement_group        = aws_placement_group.testbed.name
  key_name               = aws_key_pair.testbed.key_name
  vpc_security_group_ids = [aws_security_group.host[each.key].id]
  tags                   = { Name = "${var.name}-${each.key}" }

  metadata_options {
    http_tokens = "required"
  }
  root_block_device {
    volume_size = 30
    volume_type = "gp3"
  }
  # A newer image is no reason to replace a testbed.
  lifecycle {
    ignore_changes = [ami]
  }
}

resource "aws_ebs_volume" "data" {
  count             = var.data_volumes
  availability_zone = var.availability_zone
  size              = var.data_volume_gb
  type              = var.data_volume_type
  tags              = { Name = "${var.name}-data-${count.index + 1}" }
}

resource "aws_volume_attachment" "data" {
  count                          = var.data_volumes
  instance_id                    = aws_instance.host["m1"].id
  volume_id                      = aws_ebs_volume.data[count.index].id
  device_name                    = local.attachments[count.index]
  stop_instance_before_detaching = true
}
