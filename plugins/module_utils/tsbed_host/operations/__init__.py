"""What action plug-ins ask of a host. Each has `run(params)`, from JSON to JSON.

They are not Ansible modules because a module compiles its whole runtime on every call, which takes
half a second of a processor that may be the one being measured. tsbed.action keeps a copy of this
package on the host, and calls them there.
"""
