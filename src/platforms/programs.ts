// How the same program differs between a stock Mac and Linux. The Mac's options are those in the source of Apple's
// text_cmds-199, shell_cmds-329 and file_cmds-457, and Linux's those of GNU's programs in Debian 12.

import { basename } from "node:path";
import type { Platform } from "../model/platform.js";
import { requireTool } from "../support/host.js";
import { entryOf } from "../support/json.js";
import { shellQuote } from "../support/shell.js";

/** Why a platform does not do what a call means. */
export interface Lack {
  program: string;
  /** As a noun: "`grep -P`". */
  what: string;
  cure: string;
  /** The argument at fault, up to any value. Absent where the whole program is missing. */
  word?: string;
  /** It runs without a complaint, as though this sed command had changed its arguments. */
  misreads?: string;
  /** It puts blanks before its numbers, which mostly does no harm. */
  pads?: true;
  /** It prints something else before it fails, which a fallback does not take back. */
  spills?: true;
}

/** Of what the one system comes with, the programs that the other does not. */
const MISSING: Readonly<Record<Platform, readonly string[]>> = {
  macos: `b2sum flock free getent ionice nproc numfmt pidof python setsid shuf tac timeout
    aplay notify-send paplay wl-copy xclip xdg-open xsel`.split(/\s+/),
  linux: "afplay caffeinate launchctl md5 osascript pbcopy pbpaste say sw_vers".split(" "),
};

/** In getopt's notation. GNU's programs take long options throughout, and the Mac's only those after the space. */
export const OPTIONS: Readonly<Record<string, Record<Platform, string>>> = {
  base64: { linux: "diw:", macos: "b:Ddhi:o:w: decode break breaks input output wrap help" },
  cp: { linux: "abdfHilLnprst:uvxPRS:TZ", macos: "HLPRacfilNnprSsvXx" },
  cut: { linux: "b:c:d:f:nsz", macos: "b:c:d:f:snw" },
  date: { linux: "d:f:I::r:Rs:u", macos: "f:I::jnRr:uv:z:" },
  du: { linux: "0abd:chHklmst:xB:DLPSX:", macos: "AB:HI:LPasd:cghklmnrt:x si" },
  grep: {
    linux: "0123456789A:B:C:D:EFGHIPTUVabcd:e:f:hiLlm:noqRrsuvwxyZz",
    macos: `0123456789A:B:C:D:EFGHIJLMOSRUVXZabcd:e:f:hilm:nopqrsuvwxyz after-context basic-regexp before-context binary
      binary-files byte-offset color colour context count devices directories exclude exclude-dir extended-regexp file
      files-with-matches files-without-match fixed-strings help ignore-case include include-dir invert-match label
      line-buffered line-number line-regexp max-count no-filename no-messages null only-matching quiet recursive regexp
      silent text version with-filename word-regexp`,
  },
  head: { linux: "0123456789c:n:qvz", macos: "0123456789n:c: bytes lines" },
  ln: { linux: "bdfinrst:vFLPS:T", macos: "FLPfhinsvw" },
  mkdir: { linux: "m:pvZ", macos: "m:pv" },
  mktemp: { linux: "dp:qtu", macos: "dp:qt:u directory tmpdir quiet dry-run" },
  mv: { linux: "bfint:uvS:TZ", macos: "fhinv" },
  readlink: { linux: "efmnqsvz", macos: "fn" },
  realpath: { linux: "eLmPqsz", macos: "q" },
  rm: { linux: "dfiIrRv", macos: "dfiIPRrvWx" },
  sed: { linux: "bsnrzuEe:f:l:i::", macos: "EHI:ae:f:i:lnru" },
  stat: { linux: "c:fLt", macos: "f:FHlLnqrst:x" },
  tail: {
    linux: "0123456789c:n:fFqs:vz",
    macos: "0123456789Fb:c:fn:qrv blocks bytes lines quiet silent verbose",
  },
  touch: { linux: "acd:fhmr:t:", macos: "A:acd:fhmr:t:" },
  wc: { linux: "clLmw", macos: "clmwL" },
  xargs: {
    linux: "0a:E:e::i::I:l::L:n:oprs:txP:d:",
    macos:
      "0E:I:J:L:n:oP:pR:S:s:rtx exit interactive max-args max-chars max-procs no-run-if-empty null verbose",
  },
};

/** On a Mac, any other program takes an option that follows an operand for a file. */
const TAKES_LATE_OPTIONS = ["base64", "grep", "mktemp"];

/** Calls that the options alone do not tell. `args` is held against the arguments, each ended by a NUL. Its group is the word at fault. */
const FORMS: readonly ({ platform: Platform; args: RegExp } & Omit<Lack, "word">)[] = [
  {
    ...{
      platform: "macos",
      program: "sed",
      args: /(?:^|\0)(-[a-zE]*i)\0(?![\0.]|-[eE]\0|''|"")/,
      what: "`sed -i` with no suffix",
    },
    cure: "Write `sed -i.bak`, which both take, and remove the backup.",
  },
  {
    ...{
      platform: "linux",
      program: "sed",
      args: /(?:^|\0)(-[a-zE]*i)\0(?:''|""|\.\w+)?\0/,
      what: "`sed -i` with the suffix as a word of its own",
    },
    cure: "Write `sed -i.bak`, which both take, and remove the backup.",
  },
  {
    ...{ platform: "macos", program: "sed", args: /(?<!\\)\\[sSwWb]/, what: "`\\s`, `\\w` or `\\b` in sed" },
    ...{ cure: "Write a class such as [[:space:]].", misreads: "s/\\\\([sSwWb])/\\1/g" },
  },
  {
    ...{
      platform: "macos",
      program: "sed",
      args: /^(?!(?:[\s\S]*\0)?-[a-z]*[Er])[\s\S]*(?<!\\)\\[+?|]/,
      what: "`\\+`, `\\?` or `\\|` in sed",
    },
    ...{ cure: "Give sed -E, and leave out the backslashes.", misreads: "s/\\\\([+?|])/\\1/g" },
  },
  {
    ...{ platform: "macos", program: "date", args: /%\dN/, what: "`%3N` in date" },
    ...{ cure: "Count in whole seconds, with `date +%s`.", misreads: "s/%([0-9]N)/\\1/g" },
  },
  {
    ...{ platform: "macos", program: "find", what: "this option of find" },
    args: /(?:^|\0)(-(?:f?printf|fprint0?|fls|daystart|xtype|regextype|executable|readable|writable))\0|^(-[a-z]{3,})\0/,
    cure: "Start with a folder, keep to POSIX's tests, and use -exec for the rest.",
  },
  {
    platform: "linux",
    program: "find",
    args: /^(-[EsXx])\0/,
    what: "this option of find",
    cure: "Filter or sort what find prints.",
  },
  {
    platform: "macos",
    program: "head",
    args: /(?:^|\0)(-n\0?-\d+)\0/,
    what: "`head` with a count below zero",
    cure: "Drop the last line with `sed '$d'`.",
  },
  {
    platform: "macos",
    program: "touch",
    args: /(?:^|\0)(-d)\0(?!\d{4}-\d\d-\d\d[T ])/,
    what: "`touch -d` with words",
    cure: "Give `touch -t` the time.",
  },
  {
    ...{ platform: "macos", program: "wc", args: /^/, what: "a `wc` that prints bare numbers", pads: true },
    cure: "Compare the count as a number, with -eq or -gt.",
  },
  {
    platform: "linux",
    program: "stat",
    args: /(?:^|\0)(-L?f)\0?[^\0]*%/,
    what: "`stat -f` with a format",
    spills: true,
    cure: "Try `stat -c` first, and `stat -f` only where that fails.",
  },
  {
    platform: "linux",
    program: "mktemp",
    args: /(?:^|\0)(-\w*t)\0(?![^\0]*XXX)[^\0]/,
    what: "`mktemp -t` with no XXX",
    cure: "End the name with .XXXXXX.",
  },
];

const CURES: Readonly<Record<string, string>> = {
  date: "Reckon with seconds from `date +%s`, or fall back on the other system's option.",
  grep: "Use `grep -E`, with [0-9] for \\d, and sed or jq to take out a part.",
  stat: "Try `stat -c` first, and `stat -f` only where that fails.",
};

export function lackOf([path = "", ...args]: readonly string[], platform: Platform): Lack | undefined {
  const program = basename(path);
  if (MISSING[platform].includes(path))
    return {
      program,
      what: `\`${program}\``,
      cure: `Test for it with \`command -v ${program}\`, and do the work another way where it is missing.`,
    };
  const word = unknownOption(program, args, platform);
  if (word !== undefined) {
    const cure = entryOf(CURES, program) ?? "Keep to the options that POSIX has, and put them first.";
    return {
      program,
      what: isLate(word, args)
        ? `\`${program} ${word}\` after an operand`
        : `\`${program} ${ownPartOf(word, program, platform)}\``,
      word,
      cure,
    };
  }
  const line = args.map((arg) => `${arg}\0`).join("");
  const form = FORMS.find(
    (one) => one.platform === platform && one.program === program && one.args.test(line),
  );
  const [, first, second = first] = form?.args.exec(line) ?? [];
  return form && { ...form, word: second?.split("\0").at(-1) ?? "" };
}

const isLate = (word: string, args: readonly string[]): boolean =>
  !args[0]?.startsWith("-") && args.indexOf(word) > 0;

/** Of -qiP, the letter that is missing. */
function ownPartOf(word: string, program: string, platform: Platform): string {
  const isUnknown = (letter: string): boolean =>
    unknownOption(program, [`-${letter}`], platform) !== undefined;
  return word.startsWith("--") ? word : `-${[...word.slice(1)].find(isUnknown) ?? word.slice(1)}`;
}

function unknownOption(program: string, args: readonly string[], platform: Platform): string | undefined {
  const [short = "", ...long] = entryOf(OPTIONS, program)?.[platform].split(/\s+/) ?? [];
  const takesLate = platform === "linux" || TAKES_LATE_OPTIONS.includes(program);
  for (let [index, hasOperand] = [0, false]; short !== "" && index < args.length; index++) {
    const word = args[index] ?? "";
    if (word === "--" || (hasOperand && program === "xargs")) break;
    if (!/^--?\w/.test(word)) hasOperand = true;
    else if (hasOperand && !takesLate) return word;
    else if (word.startsWith("--")) {
      const [name = ""] = word.split("=");
      if (platform === "macos" && !long.some((known) => known.startsWith(name.slice(2)))) return name;
    } else {
      // The rest of the word, or else the next one, is the value of the first letter that takes one.
      const letters = [...word.slice(1)];
      const last = letters.findIndex((letter) => short.includes(`${letter}:`));
      if (letters.slice(0, last === -1 ? undefined : last).some((letter) => !short.includes(letter)))
        return word;
      if (last === letters.length - 1 && !short.includes(`${letters[last]}::`)) index++;
    }
  }
  return undefined;
}

/** Shell code that fails, or misreads, as that platform's program would. "$real" is the program itself. */
export function wrapperFor({ program, word = "", misreads, pads }: Lack): string {
  if (pads) return `"$real" "$@" | ${shellQuote(requireTool("sed"))} 's/^/       /'`;
  const each =
    misreads === undefined
      ? `case $word in ${shellQuote(word)} | ${shellQuote(`${word}=`)}*) echo ${shellQuote(`${program}: illegal option ${word}`)} >&2; exit ${program === "grep" ? 2 : 1} ;; esac`
      : `shift; set -- "$@" "$(printf %s "$word" | ${shellQuote(requireTool("sed"))} -E ${shellQuote(misreads)})"`;
  return `for word; do ${each}; done\nexec "$real" "$@"`;
}

/** Shell code that answers as a Mac's program does where a hook asks whether it is GNU's. */
export const macVersionOf = (program: string): string =>
  `[ "$1" != --version ] || ${program === "grep" ? "{ echo 'grep (BSD grep, GNU compatible) 2.6.0-FreeBSD'; exit; }" : "exit 1"}`;
