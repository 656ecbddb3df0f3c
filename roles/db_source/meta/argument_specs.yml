---
argument_specs:
  main:
    short_description: Get a target's binaries from its source
    description:
      - An image is named by the target, and needs nothing here.
      - It leaves db_source_build, db_source_packages and db_source_run (vars/main.yml).
    options:
      db_source_spec:
        type: dict
        required: true
        options:
          portable:
            type: list
            elements: str
            description: Packages for the Debian root. Without, the role has its own binaries.
          packages:
            type: dict
            required: true
            description: Packages for the host, each with its version or null.
          units:
            type: dict
            description: By package, the unit that installing it enables.
          before:
            type: dict
            description: By path, files that are there only while apt runs.
          repositories:
            type: list
            elements: dict
            required: true
            description: The vendor's.
            options:
              url: {type: str, required: true}
              suite: {type: str, required: true}
              key: {type: str, required: true, description: "The address of an armoured key."}
              fingerprint: {type: str, required: true, description: "No other key is trusted."}
