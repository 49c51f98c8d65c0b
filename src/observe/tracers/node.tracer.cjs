// Node loads this with --require, and Bun with --preload. It hands them the hook's code as observe/instrument.ts has rewritten it,
// and logs the steps of model/trace.ts.
const fs = require("node:fs");
const childProcess = require("node:child_process");
const Module = require("node:module");
const { resolve } = require("node:path");

const MOST_STEPS = 20_000;
const MOST_ITEMS = 300;
const NOT_AWAITED = { error: "a promise is tested with no await, and is always true" };
const { existsSync, readFileSync, writeSync } = fs;
const { HOOKPROOF_TRACE: folder, HOOKPROOF_PAUSE: pause, HOOKPROOF_GATE: gate } = process.env;
const logFile = fs.openSync(`${folder}/log`, "a");
const scripts = JSON.parse(readFileSync(`${folder}/scripts.json`, "utf8"));
const rewritten = new Map(scripts.map(({ text, code }) => [text, code]));
const logged = new Map();
/** Promises that may have been put in a cache, which is rightly asked whether it has one. */
const handedOn = new WeakSet();

/** The place in the hook's own code that ran last. What a library does on its behalf counts as done there. */
let at;
let exitCode;
let subjectOfSwitch;
let isWatching = false;

function log(kind, details, place = at) {
  const record = JSON.stringify({ kind, at: place, ...details });
  if (logged.get(record) || logged.size >= MOST_STEPS) return;
  logged.set(record, true);
  writeSync(logFile, `\x1e${record}`);
}

/** The tracer's own calls of a built-in are not the hook's. */
function unwatched(work) {
  const wasWatching = isWatching;
  isWatching = true;
  try {
    return work();
  } finally {
    isWatching = wasWatching;
  }
}

function compared(syntax, subject, patterns, test, more) {
  if (subject instanceof Promise && typeof patterns[0] === "string")
    log("failed", { error: "a promise is compared with a text, with no await" });
  if (typeof subject !== "string") return;
  for (const pattern of patterns.slice(0, MOST_ITEMS))
    if (typeof pattern === "string")
      log("compared", { syntax, subject, pattern, result: test(pattern), ...more });
}

const among = (subject, values) => compared("equal", subject, [...values], (value) => value === subject);

/** `watch` gets the receiver, the arguments, the result and the place of each call. */
function watchCalls(holder, names, watch) {
  for (const name of names) {
    const usual = holder[name];
    holder[name] = new Proxy(usual, {
      apply(_, receiver, args) {
        if (at === undefined || isWatching) return Reflect.apply(usual, receiver, args);
        const place = at;
        let result;
        // One call of a built-in may make many of another.
        isWatching = holder === String.prototype;
        try {
          result = Reflect.apply(usual, receiver, args);
          return result;
        } finally {
          isWatching = true;
          try {
            watch(receiver, args, result, place);
          } catch {}
          isWatching = false;
        }
      },
    });
  }
}

function matched(regex, subject, result) {
  const text = subject instanceof Promise ? subject : String(subject);
  compared("regex", text, [regex.source], () => Boolean(result), { ignoresCase: regex.ignoreCase });
}

/** A key that an object from JSON lacks is looked up in its prototype. A proxy of the object itself could not be cloned. */
function watchKeys(value, path) {
  if (typeof value !== "object" || value === null || Array.isArray(value) || path.length > 3) return;
  const trap = (answer) => (holder, key) => {
    if (typeof key === "string" && !(key in holder)) log("read", { field: [...path, key] });
    return answer(holder, key);
  };
  Object.setPrototypeOf(value, new Proxy({}, { get: trap(Reflect.get), has: trap(Reflect.has) }));
  for (const [key, inner] of Object.entries(value)) watchKeys(inner, [...path, key]);
}

function failed(error) {
  const frames = unwatched(() => String(error?.stack).replace(/.*(?:node_modules|node:|tracer\.cjs).*/g, ""));
  const [, file, line] = unwatched(() => /(\/[^\s():]+):(\d+):\d+\)?$/m.exec(frames)) ?? [];
  log("failed", { error: String(error).slice(0, 300) }, file ? { file, line: Number(line) } : at);
}

function noteExitCode() {
  if (process.exitCode !== exitCode) log("left", { status: Number(process.exitCode) });
  exitCode = process.exitCode;
}

/** Only once the hook's own code runs, since npm and test runners get this file too. */
function watchBuiltIns() {
  const text = String.prototype;
  watchCalls(RegExp.prototype, ["test"], (regex, [subject], result) => matched(regex, subject, result));
  // A search for all matches ends with one that fails.
  const searched = new WeakMap();
  watchCalls(RegExp.prototype, ["exec"], (regex, [subject], result) => {
    if (searched.get(regex) !== subject) matched(regex, subject, result);
    searched.set(regex, result ? subject : undefined);
  });
  watchCalls(text, ["match"], (subject, [regex], result) => matched(new RegExp(regex), subject, result));
  watchCalls(text, ["search", "matchAll"], (subject, [regex]) =>
    matched(new RegExp(regex), subject, subject.search(regex) >= 0),
  );
  watchCalls(text, ["replace", "replaceAll"], () => {});
  // That is how a word is counted.
  watchCalls(text, ["split"], (subject, [part]) =>
    compared("part", subject, /\w{3}/.test(part) ? [part] : [], () => subject.includes(part)),
  );
  watchCalls(text, ["includes", "indexOf"], (subject, [part]) =>
    compared("part", subject, [part], () => subject.includes(part)),
  );
  watchCalls(text, ["startsWith"], (subject, [part], result) =>
    compared("prefix", subject, [part], () => result),
  );
  watchCalls(text, ["endsWith"], (subject, [part], result) =>
    compared("suffix", subject, [part], () => result),
  );
  watchCalls(Array.prototype, ["includes", "indexOf"], (values, [subject]) => among(subject, values));
  watchCalls(Array.prototype, ["filter", "some", "every", "find"], (_, [test], __, place) => {
    if (test[Symbol.toStringTag] === "AsyncFunction") log("failed", NOT_AWAITED, place);
  });
  watchCalls(Set.prototype, ["has"], (values, [subject]) => among(subject, values));
  watchCalls(Map.prototype, ["has"], (values, [subject]) => among(subject, values.keys()));
  watchCalls(JSON, ["parse"], (_, __, value) => watchKeys(value, []));
  // They parse with a copy of that function.
  const parsed = (_, __, later) =>
    later.then(
      (value) => unwatched(() => watchKeys(value, [])),
      () => {},
    );
  watchCalls(require("node:stream/consumers"), ["json"], parsed);
  const touched = (_, [path]) => log("touched", { path: resolve(path), isAbsent: !existsSync(path) });
  watchCalls(fs, ["existsSync", "statSync", "accessSync", "readFileSync"], touched);
  watchCalls(fs.promises, ["stat", "access", "readFile"], touched);
  const wrote =
    (onlyAdds) =>
    (_, [path, , options]) =>
      typeof path !== "number" && log("wrote", { onlyAdds: onlyAdds || options?.flag?.[0] === "a" });
  for (const [holder, ending] of [
    [fs, "Sync"],
    [fs, ""],
    [fs.promises, ""],
  ]) {
    const named = (...names) => names.map((name) => name + ending);
    watchCalls(holder, named("writeFile", "copyFile", "rename", "unlink", "rm"), wrote(false));
    watchCalls(holder, named("appendFile", "mkdir"), wrote(true));
  }
  watchCalls(
    childProcess,
    ["execSync", "spawn", "spawnSync", "execFile", "execFileSync"],
    (_, [line, args]) =>
      log("started", { words: [...line.split(" "), ...(Array.isArray(args) ? args.map(String) : [])] }),
  );
  for (const stream of [process.stdout, process.stderr]) watchCalls(stream, ["write"], () => log("said"));
  if (globalThis.Bun) {
    for (const holder of [Blob.prototype, Response.prototype]) watchCalls(holder, ["json"], parsed);
    watchCalls(Bun, ["file"], touched);
    watchCalls(Bun, ["write"], wrote(false));
    watchCalls(Bun, ["spawn", "spawnSync"], (_, [words]) => log("started", { words: words.cmd ?? words }));
    watchCalls(console, ["log", "error", "warn"], () => log("said"));
  }
  const readOfPromise = (holder, key, receiver) => {
    const isAsked = typeof key === "string" && !(key in holder) && at !== undefined && !isWatching;
    const stack = isAsked ? unwatched(() => new Error().stack.replace(/.*tracer\.cjs.*\n/g, "")) : "";
    // A library may look whether it is a promise of its own kind.
    if (isAsked && unwatched(() => !/^.*\n.*(?:node_modules|node:)/.test(stack)))
      failed({ stack, toString: () => `a promise is asked for "${key}" with no await` });
    return Reflect.get(holder, key, receiver);
  };
  Object.setPrototypeOf(Promise.prototype, new Proxy({}, { get: readOfPromise }));
  const { exit } = process;
  process.exit = (...args) => {
    noteExitCode();
    log("left", { status: Number(args[0] ?? exitCode ?? 0) });
    at = undefined;
    exit(...args);
  };
  process.on("beforeExit", noteExitCode);
  Module.syncBuiltinESMExports();
}

let watchOnce = () => {
  watchOnce = () => {};
  watchBuiltIns();
};

/** What the rewritten code calls. Each gives back what the code would have had without it. */
globalThis._hookproof_ = {
  ran(file, line, word) {
    watchOnce();
    noteExitCode();
    at = { file, line };
    // shell/calls.sh makes a second call meanwhile.
    if (pause === `${line}:${word}` && existsSync(gate)) readFileSync(gate);
    log("ran", { word });
  },
  argument(file, line, value) {
    if (value instanceof Promise) handedOn.add(value);
    at = { file, line };
    return value;
  },
  compare(file, line, operator, left, right) {
    at = { file, line };
    if (operator === "in") {
      compared(
        "equal",
        left,
        Array.isArray(right) ? right : Object.keys(right),
        (key) => key === left && left in right,
      );
      return left in right;
    }
    if (operator[0] === ">") {
      if (typeof right === "number") compared("above", String(left), [String(right)], () => left > right);
      if (typeof left === "number" && typeof right === "string" && Number.isNaN(Number(right)))
        log("failed", { error: `a number is compared with the text "${right}", which is never less` });
      return operator === ">" ? left > right : left >= right;
    }
    among(left, [right]);
    // biome-ignore lint/suspicious/noDoubleEquals: it stands in for that operator
    return (operator.length === 2 ? left == right : left === right) === (operator[0] === "=");
  },
  key(file, line, key, table) {
    at = { file, line };
    if (typeof key === "string" && table?.constructor === Object) among(key, Object.keys(table));
    return key;
  },
  subject(_, __, value) {
    subjectOfSwitch = value;
    return value;
  },
  label(file, line, value) {
    this.compare(file, line, "===", subjectOfSwitch, value);
    return value;
  },
  unused(file, line, result) {
    const note = (value) =>
      value &&
      typeof value !== "object" &&
      typeof value !== "function" &&
      log("dropped", { result: typeof value === "number" ? value : String(value) }, { file, line });
    note(result);
    // The new promise keeps a rejection unhandled.
    if (result instanceof Promise) result.then(note);
  },
  tested(file, line, value) {
    at = { file, line };
    if (value instanceof Promise && !handedOn.has(value)) log("failed", NOT_AWAITED);
    return value;
  },
  each(file, line, visit) {
    return (...args) => {
      const result = visit(...args);
      this.unused(file, line, result?.constructor === Object ? "an object" : result);
    };
  },
  caught(_, __, error) {
    failed(error);
    return error;
  },
  handler: (_, __, handle) => (error) => {
    failed(error);
    return handle(error);
  },
};

/** A script that is not rewritten yet is logged, so that the next run has it. */
function codeFor(source, file) {
  const code = rewritten.get(String(source));
  if (code === undefined && file && !unwatched(() => /node_modules|\.json$/.test(file)))
    log("ran", { word: "" }, { file, line: 1 });
  return code ?? source;
}

// Runners of TypeScript read the files themselves, and then compile what they get.
fs.readFileSync = (path, ...rest) => {
  const content = readFileSync(path, ...rest);
  return typeof content === "string" ? codeFor(content) : content;
};
const { _compile } = Module.prototype;
Module.prototype._compile = function (source, file, ...rest) {
  const isDone = unwatched(() => /^\[(?:eval|stdin)\]/.test(file) || source.includes("_hookproof_"));
  return _compile.call(this, isDone ? source : codeFor(source, file), file, ...rest);
};
if (globalThis.Bun) {
  // Bun takes all that a plugin loads for an ES module.
  const names = scripts.flatMap(({ name, text }) =>
    /\bmodule\.exports\b|\bexports\.|= *module\b/.test(text) ? [] : name,
  );
  const filter = new RegExp(`^(?!.*/node_modules/).*/(?:${names.join("|")})$`);
  const load = ({ path }) => {
    watchOnce();
    return { contents: `${codeFor(readFileSync(path), path)}\nexport {};`, loader: "ts" };
  };
  Bun.plugin({ name: "hookproof", setup: (bun) => bun.onLoad({ filter }, load) });
} else if (Module.registerHooks) {
  Module.registerHooks({
    load(url, context, next) {
      const loaded = next(url, context);
      return url.startsWith("file:") && loaded.source
        ? { ...loaded, source: codeFor(loaded.source, decodeURI(url.slice(7))) }
        : loaded;
    },
  });
} else {
  // Before Node 22.15 the loader reads with this function, and a loader of our own would cost a thread.
  const { readFile } = fs.promises;
  fs.promises.readFile = async (path, ...rest) => {
    const content = await readFile(path, ...rest);
    return path?.href && rest.length === 0
      ? Buffer.from(codeFor(content, decodeURI(path.pathname)))
      : content;
  };
}
// Code in an argument cannot be rewritten.
if (process.execArgv.some((flag) => /^(?:-[ep]+|--eval|--print)$/.test(flag))) {
  watchOnce();
  at = { file: "<string>", line: 1 };
}
