- id: hookproof
  name: hookproof
  description: Proves by running them that the repository's agent and git hooks keep their contract.
  language: node
  entry: hookproof scan
  # A hook's script may lie anywhere, and a deleted one is in no list of changed files.
  pass_filenames: false
  always_run: true
