resource "aws_vpc" "testbed" {
  cidr_block = "10.77.0.0/24"
  tags       = { Name = var.name }
}

resource "aws_subnet" "testbed" {
  vpc_id                  = aws_vpc.testbed.id
  cidr_block              = aws_vpc.testbed.cidr_block
  availability_zone       = var.availability_zone
  map_public_ip_on_launch = true
  tags                    = { Name = var.name }
}

resource "aws_internet_gateway" "testbed" {
  vpc_id = aws_vpc.testbed.id
}

resource "aws_route" "out" {
  route_table_id         = aws_vpc.testbed.main_route_table_id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = aws_internet_gateway.testbed.id
}

resource "aws_security_group" "host" {
  for_each    = local.hosts
  name_prefix = "${var.name}-${each.key}-"
  vpc_id      = aws_vpc.testbed.id
}

resource "aws_vpc_security_group_ingress_rule" "ssh" {
  for_each          = local.hosts
  security_group_id = aws_security_group.host[each.key].id
  cidr_ipv4         = var.ssh_cidr
  ip_protocol       = "tcp"
  from_port         = 22
  to_port           = 22
}

resource "aws_vpc_security_group_ingress_rule" "database" {
  for_each                     = { for port in var.database_ports : port => port }
  security_group_id            = aws_security_group.host["m1"].id
  referenced_security_group_id = aws_security_group.host["m2"].id
  ip_protocol                  = "tcp"
  from_port                    = each.value
  to_port                      = each.value
}

resource "aws_vpc_security_group_ingress_rule" "datagrams" {
  for_each                     = { for port in var.database_udp_ports : port => port }
  security_group_id            = aws_security_group.host["m1"].id
  referenced_security_group_id = aws_security_group.host["m2"].id
  ip_protocol                  = "udp"
  from_port                    = each.value
  to_port                      = each.value
}

resource "aws_vpc_security_group_egress_rule" "downloads" {
  for_each          = local.hosts
  security_group_id = aws_security_group.host[each.key].id
  cidr_ipv4         = "0.0.0.0/0"
  ip_protocol       = "-1"
}
