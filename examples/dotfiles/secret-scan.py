#!/usr/bin/env python3
"""Blocks a prompt that holds a private key."""

import json
import os
import re
import sys

if os.environ.get("ALLOW_SECRETS") == "1":
    sys.exit(0)

prompt = json.load(sys.stdin).get("prompt", "")
if re.search(r"-----BEGIN [A-Z ]*PRIVATE KEY-----", prompt):
    print("The prompt holds a private key.", file=sys.stderr)
    sys.exit(2)
