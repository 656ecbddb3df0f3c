---
argument_specs:
  define:
    short_description: Turn a database role's facts into an exclusive service
    options:
      db_service_spec:
        type: dict
        required: true
        options:
          build: {type: str, description: "Where the binaries are from, if not from db_source."}
          packages: {type: dict, description: Likewise their exact versions.}
          run: {type: list, description: Likewise the start of a command line that drops root.}
          configs:
            type: dict
            required: true
            description: Rendered files by name. They go into run folders, so hold no secret.
          settings: {type: dict, required: true, description: What a variant may change.}
          secrets: {type: dict, description: Rendered files that stay on the host.}
          renamed:
            type: dict
            description: The names that this version has for some settings, or null if it has none.
          fixed_settings: {type: dict, required: true, description: "Addresses, ports and paths."}
          command: {type: list, required: true, description: Runs the server in the foreground.}
          initialise: {type: list, description: A command that fills an empty data folder.}
          seed_inputs: {type: list, description: What else the first start fixes in the data.}
          accounts:
            type: str
            description: A task file that creates the database and its user on the running server.
          user: {type: str, description: "Whom the driver logs in as, if not db_service_user."}
          ports:
            type: list
            required: true
            description: Every [address, port] that it listens on, the driver's first.
          binds_everywhere:
            type: bool
            description: It ignores the addresses of `ports`, so a fence must hold it to them.
          ready:
            type: dict
            required: true
            description: A url, a word in a file, or nothing for the first port being open.
          stop_signal: {type: str, required: true, choices: [INT, TERM]}
          driver: {type: str, required: true, description: A name in tsbench's driver table.}
          driver_options: {type: dict}
          statements: {type: dict, required: true, description: See docs/adding-a-database.md.}
          readback: {type: dict, required: true, description: See docs/adding-a-database.md.}
