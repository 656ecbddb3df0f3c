---
argument_specs:
  define:
    short_description: Turn a database role's facts into an exclusive service
    options:
      db_service_spec:
        type: dict
        required: true
        options:
          build: {type: str, required: true, description: Where the binaries are from.}
          packages: {type: dict, required: true, description: Exact versions by package.}
          configs:
            type: dict
            required: true
            description: Rendered files by name. They go into run folders, so hold no secret.
          settings: {type: dict, required: true, description: What a variant may change.}
          fixed_settings: {type: dict, required: true, description: "Addresses, ports and paths."}
          command: {type: list, required: true, description: Runs the server in the foreground.}
          initialise: {type: list, description: A command that fills an empty data folder.}
          accounts:
            type: str
            required: true
            description: A task file that creates the database and its user on the running server.
          ports:
            type: list
            required: true
            description: Every [address, port] that it listens on, the driver's first.
          ready: {type: dict, required: true, description: A url or a command that reads no table.}
          stop_signal: {type: str, required: true, choices: [INT, TERM]}
          driver: {type: str, required: true, description: A name in tsbench's driver table.}
          driver_options: {type: dict}
          statements: {type: dict, required: true, description: See docs/adding-a-database.md.}
          readback: {type: dict, required: true, description: See docs/adding-a-database.md.}
