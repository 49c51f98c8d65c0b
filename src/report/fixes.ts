import type { Language } from "../hook/scripts.js";
import type { FindingCode } from "../model/report.js";

type Fixes = Partial<Record<Language, string>> & { other: string };

const WRAP = "wrap it: probe wrap HOOK -o FILE, or wrapHook in Nix.";

const READ_IT_ALL: Fixes = {
  shell:
    "Read the whole event first, before any exit:\n  event=$(cat)\nor, if it is not needed:\n  [ -t 0 ] || cat >/dev/null",
  node: 'Read the whole event first, before any exit:\n  import { text } from "node:stream/consumers";\n  const event = await text(process.stdin);',
  python: "Read the whole event first, before any exit:\n  event = sys.stdin.buffer.read()",
  other: `Read stdin to its end before any exit, or ${WRAP}`,
};

/** What to do about each finding. The pages in docs/findings/ say it at length. */
const FIXES: Readonly<Record<FindingCode, Fixes>> = {
  "unread-stdin": READ_IT_ALL,
  "cannot-start": {
    other:
      "Install what is missing, or correct its path. The hook ran in a scratch folder with a scratch HOME; --cwd, --real-home and --real-env give it yours.",
  },
  hang: {
    node: "Clear timers and close servers when the work is done. If the hook is only slow, raise --timeout.",
    other: "Detach slow work, and wait for nothing after EOF. If the hook is only slow, raise --timeout.",
  },
  "held-output": {
    shell: "Give the background job streams of its own:\n  job </dev/null >/dev/null 2>&1 &",
    node: 'Give the child streams of its own:\n  spawn(job, args, { stdio: "ignore", detached: true }).unref();',
    python:
      "Give the child streams of its own:\n  subprocess.Popen(job, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)",
    other: "Start background work with its stdin, stdout and stderr on /dev/null.",
  },
  "socket-stdin": {
    shell: "Use the descriptors, never their /dev names:\n  event=$(cat)\n  echo reason >&2",
    node: 'Read the stream, never "/dev/stdin":\n  import { text } from "node:stream/consumers";\n  const event = await text(process.stdin);',
    python: 'Read the stream, never "/dev/stdin":\n  event = sys.stdin.buffer.read()',
    other: `Read descriptor 0 whatever its kind, never /dev/stdin, or ${WRAP}`,
  },
  "late-input": {
    shell: "Wait for the end of the event, with no short deadline:\n  event=$(cat)",
    node: 'Wait for the end of the event; readFileSync does not:\n  import { text } from "node:stream/consumers";\n  const event = await text(process.stdin);',
    python: "Wait for the end of the event, without select():\n  event = sys.stdin.buffer.read()",
    other: `Read with blocking reads until EOF, or ${WRAP}`,
  },
  "size-sensitive": {
    shell:
      'Pass the event on stdin, never as an argument or an exported variable, and pipe it into nothing that leaves early:\n  jq -r .tool_name <<<"$event"\n  grep -q pattern <<<"$text"',
    node: "Pass the event on a child's stdin, not its arguments, and let the output drain:\n  process.exitCode = 0; // not process.exit(0)",
    python:
      "Pass the event on a child's stdin, not its arguments or environment:\n  subprocess.run(command, input=event)",
    other: "Pass the event on stdin, never as an argument or a variable, and finish writing before exit.",
  },
  "blocked-writer": { ...READ_IT_ALL, other: `Read stdin to its end before printing, or ${WRAP}` },
  "bad-output": {
    shell:
      'Print one JSON object, made by a tool that quotes, and send all else to stderr:\n  jq -n --arg reason "$reason" \'{decision: "block", reason: $reason}\'',
    node: "Print one JSON.stringify(answer) with the fields that this event takes; log with console.error.",
    python: "Print one json.dumps(answer) with the fields that this event takes; log to sys.stderr.",
    other: "Print nothing, or one JSON object with the fields that this event takes; log to stderr.",
  },
  "wrong-decision": {
    shell:
      'Check the field\'s name and how this caller takes a block, and match without a pipe:\n  [[ $command == *"git push --force"* ]]',
    other: "Check the field's name and how this caller takes a block, and judge the whole text at any size.",
  },
  "unquoted-path": { other: 'Put the variable in double quotes:\n  "$CLAUDE_PROJECT_DIR"/hook.sh' },
};

export function fixFor(code: FindingCode, language: Language): string {
  return FIXES[code][language] ?? FIXES[code].other;
}
