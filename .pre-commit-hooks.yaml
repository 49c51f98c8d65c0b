- id: hookproof
  name: hookproof
  description: Proves by running them that the repository's agent and git hooks keep their contract.
  language: node
  entry: hookproof scan
  # One changed script can break a hook that another file registers, so the whole repository is scanned.
  pass_filenames: false
  files: '(^|/)(\.(claude|codex|gemini|cursor|agents|husky|githooks|\w+-plugin)/|hooks/|(SKILL\.md|hookproof\.json|gemini-extension\.json)$)'
