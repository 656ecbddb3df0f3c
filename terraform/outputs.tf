output "inventory" {
  description = "An Ansible inventory: tofu output -raw inventory >../inventory/aws.yml"
  value = yamlencode({
    all = { vars = { ansible_user = "admin" } }
    servers = { hosts = { m1 = {
      ansible_host  = aws_instance.host["m1"].public_ip
      bench_address = aws_instance.host["m1"].private_ip
      storage_mode  = var.data_volumes == 1 ? "device" : "raid60"
      storage_devices = [
        for volume in aws_volume_attachment.data :
        "/dev/disk/by-id/nvme-Amazon_Elastic_Block_Store_${replace(volume.volume_id, "-", "")}"
      ]
    } } }
    clients = { hosts = { m2 = { ansible_host = aws_instance.host["m2"].public_ip } } }
  })
}

output "ami" {
  description = "The image that the machines run."
  value       = aws_instance.host["m1"].ami
}
