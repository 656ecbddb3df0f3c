variable "name" {
  description = "The start of every resource's name."
  type        = string
  default     = "tsbed"
}

variable "availability_zone" {
  description = "The zone of both machines, in the provider's region."
  type        = string
}

variable "ssh_cidr" {
  description = "The range that may log in, such as 203.0.113.7/32."
  type        = string
  validation {
    condition     = can(cidrnetmask(var.ssh_cidr))
    error_message = "ssh_cidr must be an IPv4 range, such as 203.0.113.7/32."
  }
}

variable "ssh_public_key" {
  description = "The public key for the user admin."
  type        = string
}

variable "ami" {
  description = "A Debian image. The default is the newest Debian 12; the output `ami` repeats a testbed."
  type        = string
  default     = null
}

variable "server_type" {
  description = "M1's instance type. The default has the paper's 8 threads and 32 GB."
  type        = string
  default     = "m6i.2xlarge"
}

variable "client_type" {
  description = "M2's instance type."
  type        = string
  default     = "c6i.2xlarge"
}

variable "data_volumes" {
  description = "M1's data volumes: 1, or an even number from 8 to 24 for RAID60 in two groups."
  type        = number
  default     = 8
  validation {
    condition     = contains(concat([1], range(8, 25, 2)), var.data_volumes)
    error_message = "data_volumes must be 1, or an even number from 8 to 24."
  }
}

variable "data_volume_gb" {
  description = "The size of each."
  type        = number
  default     = 125
}

variable "data_volume_type" {
  description = "Their EBS type."
  type        = string
  default     = "gp3"
}

variable "database_udp_ports" {
  description = "The UDP ports that M2 may reach on M1: that of influxdb@udp."
  type        = set(number)
  default     = [18086]
}

variable "database_ports" {
  description = "The TCP ports that M2 may reach on M1: the roles' defaults."
  type        = set(number)
  default = [
    13306, 15432, 15433, 16667, 17017, 18086, 18088, 18123, 19000, 19092,
    20710, 20720, 20730, 20740, 20750, 20760,
  ]
}
