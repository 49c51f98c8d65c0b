"""Python loads this as sitecustomize. It rewrites the hook's own code in memory, to log the steps of model/trace.ts."""
import ast
import builtins
import json
import os
import re
import sys
from importlib.machinery import SourceFileLoader

FOLDER = os.environ["HOOKPROOF_TRACE"]
LOG = os.open(FOLDER + "/log", os.O_WRONLY | os.O_APPEND)
MOST_STEPS, MOST_ITEMS = 20000, 300
PAUSE = os.environ.get("HOOKPROOF_PAUSE")
logged = set()
running = None
# What subprocess.run gave last, and the frame that called it.
last_run = [None, None]
# The path of each object that came out of JSON, by its id. The object is kept, so that the id stays its own.
parsed = {}


def log(kind, at, **details):
    record = json.dumps({"kind": kind, "at": {"file": at[0], "line": at[1]}, **details})
    if record not in logged and len(logged) < MOST_STEPS:
        logged.add(record)
        os.write(LOG, ("\x1e" + record).encode())


def quietly(watch, *values):
    try:
        watch(*values)
    except Exception:
        pass


def texts(value):
    items = list(value)[:MOST_ITEMS] if isinstance(value, (list, tuple, set, frozenset, dict, type({}.keys()))) else [value]
    found = [os.fsdecode(item) for item in items if isinstance(item, (str, bytes, os.PathLike))]
    return sorted(found) if isinstance(value, (set, frozenset)) else found


def compared(at, syntax, subjects, patterns, test, **more):
    for subject in texts(subjects)[:20]:
        for pattern in texts(patterns):
            log("compared", at, syntax=syntax, subject=subject, pattern=pattern, result=bool(test(subject, pattern)), **more)


def looked_up(at, key, holder):
    if isinstance(holder, (str, bytes)):
        compared(at, "part", holder, key, str.__contains__)
    elif id(holder) in parsed and isinstance(key, str) and key not in holder:
        log("read", at, field=parsed[id(holder)][0] + [key])
    if id(holder) not in parsed or len(parsed[id(holder)][0]) > 1:
        compared(at, "equal", key, [] if isinstance(holder, (str, bytes)) else holder, str.__eq__)


def watch_operator(at, operator, left, right):
    if operator in ("In", "NotIn"):
        looked_up(at, left, right)
    elif operator == "Subscript":
        looked_up(at, right, left if isinstance(left, dict) else [])
    elif operator in ("Eq", "NotEq") and isinstance(left, (list, tuple)):
        compared(at, "equal", " ".join(left), " ".join(right), str.__eq__)
    elif operator in ("Gt", "GtE") and isinstance(left, int) and isinstance(right, int):
        log("compared", at, syntax="above", subject=str(left), pattern=str(right), result=left > right)
    else:
        compared(at, "equal", left, right, str.__eq__)


def watch_regex(at, name, owner, args, named, result):
    if not isinstance(owner, re.Pattern):
        if hasattr(owner, "parts"):
            return compared(at, "glob", owner, args[0], lambda *_: result)
        owner, args = re.compile(args[0], named.get("flags", args[2] if len(args) > 2 else 0)), args[1:]
    pattern = owner.pattern
    if owner.flags & re.X:
        pattern = re.sub(r"(\\.|\[.*?\])|\s|#.*", lambda found: found[1] or "", pattern)
    matched = owner.search(args[0]) if name == "finditer" else result
    compared(at, "regex", args[0], pattern, lambda *_: matched, ignoresCase=bool(owner.flags & re.I), isAtStart=name == "match")


def watch_call(at, name, owner, args, named, result):
    first = args[0] if args else named.get("args")
    if name in ("search", "match", "fullmatch", "findall", "finditer"):
        watch_regex(at, name, owner, args, named, result)
    elif name in ("fnmatch", "fnmatchcase"):
        compared(at, "glob", first, args[1], lambda *_: result)
    elif name in ("is_relative_to", "relative_to"):
        compared(at, "prefix", owner, os.path.join(first, ""), lambda *_: result)
    elif name == "startswith":
        compared(at, "prefix", owner, first, str.startswith)
    elif name == "endswith":
        compared(at, "suffix", owner, first, str.endswith)
    elif name in ("get", "find", "count", "index") and not isinstance(owner, type(os.environ)):
        looked_up(at, first, owner)
    elif name in ("intersection", "isdisjoint", "issubset", "issuperset"):
        compared(at, "equal", first, owner, str.__eq__)
    elif name in ("exists", "isfile", "isdir", "is_file", "is_dir", "open", "read_text", "read_bytes"):
        path = os.path.abspath(owner if isinstance(owner, os.PathLike) else first)
        log("touched", at, path=path, isAbsent=not os.path.lexists(path), isFolder="dir" in name)
    elif name in ("run", "call", "check_call", "check_output", "Popen", "system", "getoutput", "which"):
        words = first.split() if isinstance(first, str) else [os.fspath(word) for word in first]
        log("started", at, words=[name, *words] if name == "which" else words)
    elif name in ("print", "dump") or owner in (sys.stdout, sys.stderr):
        log("said", at)


WATCHED = set("""search match fullmatch findall finditer fnmatch fnmatchcase startswith is_relative_to relative_to endswith get
find count index intersection isdisjoint issubset issuperset exists isfile isdir is_file is_dir open read_text read_bytes run call
check_call check_output Popen system getoutput which print dump write""".split())


class Probes:
    """What the rewritten code calls. Each gives back what the code would have had without it."""

    def ran(at, word):
        global running
        if PAUSE == f"{at[1]}:{word}":
            # shell/calls.sh makes a second call meanwhile.
            quietly(lambda: open(os.environ["HOOKPROOF_GATE"]).read())
        running = at
        log("ran", at, word=word)

    def operands(at, operator, left, right):
        quietly(watch_operator, at, operator, left, right)
        return left, right

    def among(at, subject, values):
        quietly(compared, at, "equal", subject, values, str.__eq__)
        return subject

    def unused(at, function, result):
        if isinstance(result, (int, str, dict)) and result and is_own_function(function):
            log("dropped", at, result=result if type(result) is int else str(result)[:100])

    def tested(at, value):
        # One that another function has handed over may also be None.
        if value is not None and value is last_run[0] and last_run[1] is sys._getframe(1):
            log("failed", at, error="the result of subprocess.run is tested, which is always true")
        return value

    def caught(at):
        _, error, frame = sys.exc_info()
        while frame:
            if is_own(frame.tb_frame.f_code.co_filename):
                at = (frame.tb_frame.f_code.co_filename, frame.tb_lineno)
            frame = frame.tb_next
        if isinstance(error, Exception):
            name = "re.error" if isinstance(error, re.error) else type(error).__name__
            quietly(lambda: log("failed", at, error=f"{name}: {error}"[:300]))

    def callee(at, function):
        name = getattr(function, "__name__", type(function).__name__)
        if name in ("exit", "_exit", "SystemExit", "Quitter"):

            def leave(*args):
                status = args[0] if args else 0
                log("left", at, status=int(status) if isinstance(status, int) else int(status is not None))
                return function(*args)

            return leave
        if not isinstance(name, str) or name not in WATCHED or is_own_function(function):
            return function

        def call(*args, **named):
            result = None
            try:
                result = function(*args, **named)
                if type(result).__name__ == "CompletedProcess":
                    last_run[:] = result, sys._getframe(1)
                return result
            finally:
                quietly(watch_call, at, name, getattr(function, "__self__", None), args, named, result)

        return call


class Rewriter(ast.NodeTransformer):
    def __init__(self, file, source):
        self.file, self.lines = file, source.splitlines()

    def probe(self, name, node, *args):
        function = ast.Attribute(ast.Name("_hookproof_", ast.Load()), name, ast.Load())
        values = [arg if isinstance(arg, ast.AST) else ast.Constant(arg) for arg in ((self.file, node.lineno), *args)]
        return ast.copy_location(ast.Call(function, values, []), node)

    def visit(self, node):
        # Neither an annotation nor a pattern of `match` may hold a call.
        if isinstance(node, (ast.arg, getattr(ast, "pattern", ast.arg))):
            return node
        is_prose = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if not isinstance(node, ast.stmt) or is_prose or getattr(node, "module", "") == "__future__":
            return super().visit(node)
        word = re.match(rb"\W*(\w*)", self.lines[node.lineno - 1][node.col_offset :])[1].decode()
        return [ast.copy_location(ast.Expr(self.probe("ran", node, word)), node), super().visit(node)]

    def operation(self, node, operator, left, right, rebuilt):
        """`(lambda a, b: a OP b)(*operands(…))` works out each side once, and leaves the operator to Python."""
        function = ast.copy_location(ast.parse("lambda left, right: 0", mode="eval").body, node)
        function.body = rebuilt(ast.Name("left", ast.Load()), ast.Name("right", ast.Load()))
        operands = self.probe("operands", node, type(operator).__name__, left, right)
        return ast.copy_location(ast.Call(function, [ast.Starred(operands, ast.Load())], []), node)

    def visit_Compare(self, node):
        self.generic_visit(node)
        if len(node.ops) > 1 or isinstance(node.ops[0], (ast.Is, ast.IsNot, ast.Lt, ast.LtE)):
            return node
        return self.operation(node, node.ops[0], node.left, node.comparators[0], lambda a, b: ast.Compare(a, node.ops, [b]))

    def visit_BinOp(self, node):
        self.generic_visit(node)
        if not isinstance(node.op, ast.BitAnd):
            return node
        return self.operation(node, node.op, node.left, node.right, lambda a, b: ast.BinOp(a, node.op, b))

    def visit_If(self, node):
        self.generic_visit(node)
        holder, field = (node.test, "operand") if isinstance(node.test, ast.UnaryOp) else (node, "test")
        setattr(holder, field, self.probe("tested", node, getattr(holder, field)))
        return node

    def visit_Call(self, node):
        self.generic_visit(node)
        node.func = self.probe("callee", node, node.func)
        return node

    def visit_Expr(self, node):
        function = getattr(node.value, "func", None)
        self.generic_visit(node)
        if isinstance(function, ast.Name):
            node.value = self.probe("unused", node, function, node.value)
        return node

    def visit_Subscript(self, node):
        self.generic_visit(node)
        if not isinstance(node.ctx, ast.Load) or isinstance(node.slice, (ast.Slice, ast.Tuple)):
            return node
        return self.operation(node, node, node.value, node.slice, lambda a, b: ast.Subscript(a, b, ast.Load()))

    def visit_AnnAssign(self, node):
        node.value = node.value and self.visit(node.value)
        return node

    def visit_Match(self, node):
        values = [part.value for case in node.cases for part in ast.walk(case.pattern) if isinstance(part, ast.Constant)]
        node.subject = self.probe("among", node, self.visit(node.subject), tuple(values))
        node.cases = [self.visit(case) for case in node.cases]
        return node

    def visit_ExceptHandler(self, node):
        self.generic_visit(node)
        node.body.insert(0, ast.copy_location(ast.Expr(self.probe("caught", node)), node))
        return node


def is_own(file):
    return not file.startswith((FOLDER, os.path.dirname(os.__file__), "<frozen")) and "-packages/" not in file


def is_own_function(function):
    return hasattr(function, "__code__") and is_own(function.__code__.co_filename)


def rewritten(source, file):
    try:
        tree = Rewriter(file, source).visit(ast.parse(source, file))
        return compile(ast.fix_missing_locations(tree), file, "exec", dont_inherit=True)
    except Exception:
        return compile(source, file, "exec", dont_inherit=True)


def get_code(loader, name, usual=SourceFileLoader.get_code):
    file = loader.get_filename(name)
    return rewritten(loader.get_data(file), file) if is_own(file) else usual(loader, name)


def run_main(event, args):
    """The main script goes through no loader."""
    main = sys.modules["__main__"].__dict__ if event.startswith("cpython.run_") else {}
    if event == "cpython.run_file" and is_own(os.path.abspath(args[0])) and os.path.isfile(args[0]):
        file = main["__file__"] = os.path.abspath(args[0])
        with open(file, "rb") as script:
            source = script.read()
    elif event == "cpython.run_command":
        file, source = "<string>", args[0].encode()
    elif event == "cpython.run_stdin":
        file, source = "<stdin>", sys.stdin.buffer.read()
    else:
        return
    exec(rewritten(source, file), main)
    raise SystemExit


def note_write(event, args):
    is_opened = event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR) and not str(args[0]).startswith("/dev/")
    if running and (is_opened or event in ("os.rename", "os.remove", "os.mkdir", "sqlite3.connect")):
        log("wrote", running, onlyAdds=bool(args[2] & os.O_APPEND) if is_opened else event == "os.mkdir")


def note_paths(value, path):
    if isinstance(value, dict) and len(path) < 4 and len(parsed) < MOST_STEPS:
        parsed[id(value)] = (path, value)
        for key, inner in value.items():
            note_paths(inner, path + [key])


def loads(*args, usual=json.loads, **named):
    value = usual(*args, **named)
    note_paths(value, [])
    return value


builtins._hookproof_ = Probes
json.loads = loads
SourceFileLoader.get_code = get_code
sys.addaudithook(run_main)
sys.addaudithook(note_write)
sys.dont_write_bytecode = True

# An installation's own sitecustomize may be what finds its packages.
sys.path.remove(FOLDER)
tracer = sys.modules.pop("sitecustomize")
try:
    import sitecustomize  # noqa: F401
except ImportError:
    sys.modules["sitecustomize"] = tracer
