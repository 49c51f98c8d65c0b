"""Stands in for macOS's sandbox-exec on Linux. It applies a profile's rules for files, TCP and signals through Landlock,
which also filters and mounts nothing, and refuses any word that it does not know. A denial is EACCES here, and EPERM on a Mac.

usage: sandbox-exec.py LEAK -p PROFILE [-DNAME=VALUE]... -- COMMAND...
LEAK is none, or what it fails to enforce: read, deny, write or network.
"""

import ctypes
import os
import struct
import sys

# Each is in a profile that Codex, Gemini CLI or Nix ships.
OPERATIONS = """default process-exec process-fork signal process-info* sysctl-read ipc-posix-sem mach-lookup pseudo-tty
    file-read* file-read-metadata file-write* file-ioctl network-inbound network-outbound system-fcntl""".split()
FILTERS = """literal subpath regex require-all extension target global-name sysctl-name sysctl-name-prefix
    xpc-service-name-prefix fcntl-command""".split()
# linux/landlock.h
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
READ, WRITE, OF_FILES, UNIX_SOCKETS = 0b1100, 0b111_1111_1111_0010, 0b1_0100_0000_0000_0111, 1 << 16
TCP, SIGNALS = 0b11, 0b10


def forms_in(text):
    stack = [[]]
    for index, part in enumerate(text.split('"')):
        words = [f'"{part}'] if index % 2 else part.replace("(", " ( ").replace(")", " ) ").split()
        for word in words:
            if word == "(":
                stack.append([])
            elif word == ")":
                stack[-2].append(stack.pop())
            else:
                stack[-1].append(word)
    assert len(stack) == 1 and text.count('"') % 2 == 0, "the profile does not close"
    return stack[0]


def main(leak, flag, profile, *rest):
    assert flag == "-p"
    end = rest.index("--")
    parameters = dict(word.removeprefix("-D").split("=", 1) for word in rest[:end])
    version, default, *rules = forms_in(profile)
    assert [version, default] == [["version", "1"], ["deny", "default"]]

    libc = ctypes.CDLL(None, use_errno=True)

    def call(*args):
        result = libc.syscall(*[ctypes.c_long(arg) if isinstance(arg, int) else arg for arg in args])
        assert result >= 0, os.strerror(ctypes.get_errno())
        return result

    abi = call(CREATE_RULESET, None, 0, 1)
    rights = {"file-read*": READ, "file-write*": WRITE, "network-outbound": UNIX_SOCKETS}
    handled = (READ | WRITE | (UNIX_SOCKETS if abi >= 9 else 0)) & ~{"read": READ, "write": WRITE}.get(leak, 0)
    # Linux has in /proc what a Mac has in sysctl.
    granted, denied, has_network = [("/proc", READ)], [], leak == "network"
    for verb, *parts in rules:
        operations = [part for part in parts if isinstance(part, str)]
        filters = [part for part in parts if isinstance(part, list)]
        assert verb in ("allow", "deny") and set(operations) <= set(OPERATIONS), parts
        assert all(name in FILTERS for name, *_ in filters), parts
        access = sum(rights.get(operation, 0) for operation in operations)
        has_network |= "network-outbound" in operations and not filters
        for name, value, *_ in filters or [["subpath", '"/']]:
            if not access or name not in ("literal", "subpath"):
                continue
            path = parameters[value[1][1:]] if isinstance(value, list) else value[1:]
            # A Mac compares real paths, so a rule for any other fits nothing. Landlock has no rule for a folder alone.
            if os.path.realpath(path) != path or (name == "literal" and os.path.isdir(path)):
                continue
            if verb == "allow":
                assert not denied, "it would undo a denial"
                granted.append((path, access))
            elif leak != "deny":
                denied.append(path)

    attributes = struct.pack("QQQ", handled, 0 if has_network else TCP, SIGNALS if abi >= 6 else 0)
    ruleset = call(CREATE_RULESET, attributes, len(attributes), 0)
    for path, access in granted:
        if path in denied or os.path.islink(path) or not os.path.exists(path):
            continue
        # Landlock cannot take a right away, so what lies beside a denied path gets it one by one.
        if any(inner.startswith(path + "/") for inner in denied):
            granted += [(os.path.join(path, name), access) for name in os.listdir(path)]
            access &= ~OF_FILES
        access &= handled & (-1 if os.path.isdir(path) else OF_FILES)
        if access:
            file = os.open(path, os.O_PATH)
            call(ADD_RULE, ruleset, 1, struct.pack("=Qi", access, file), 0)
            os.close(file)
    libc.prctl(38, 1, 0, 0, 0)  # PR_SET_NO_NEW_PRIVS
    call(RESTRICT_SELF, ruleset, 0)
    # Python ignores these, and a program would inherit that.
    for number in (13, 25):
        libc.signal(number, None)
    os.execv(rest[end + 1], rest[end + 1 :])


main(*sys.argv[1:])
