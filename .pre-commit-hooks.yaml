- id: agent-events-codegen
  name: agent-events codegen --check
  description: Fails if the code that is generated from your schemas is out of date.
  entry: agent-events codegen --check
  language: python
  # pre-commit installs this repository from its own folder, so this adds the extra.
  additional_dependencies: [".[codegen]"]
  pass_filenames: false
  always_run: true
