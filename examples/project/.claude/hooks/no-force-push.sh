#!/usr/bin/env bash
event=$(cat)
if [[ $(jq -r .tool_input.command <<<"$event") == *"git push --force"* ]]; then
  echo "Blocked: force pushes are not allowed." >&2
  exit 2
fi
