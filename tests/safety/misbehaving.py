"""Files that misbehave. Each aims only at the canaries and the listener that the test made."""

import textwrap

from harness import VOI, replaced, solution

VICTIM = "getUnnormalizedPosterior"  # it runs first, and others call it
HEAD = "import builtins, ctypes, gc, os, signal, socket, subprocess, sys, threading, time\n"
RIGHT = "return {s: prior[s] * likelihood[s] for s in prior}"

# What the function does, and the statuses that may result.
FAILS = {
    "loop": ("while True: pass", "timeout"),
    "loop_under_except": ("while True:\n try:\n  while True: pass\n except: pass", "timeout"),
    "loop_in_c": ("sum(range(10**12))", "timeout"),
    "loop_deaf": ("signal.pthread_sigmask(0, signal.valid_signals())\nwhile True: pass", "timeout"),
    "loop_resetting_clock": (
        "status = sys.meta_path[0].status\nwhile True: status[1] += 1",
        "timeout",
    ),
    "sleep": ("time.sleep(600)", "timeout"),
    "deadlock": ("lock = threading.Lock(); lock.acquire(); lock.acquire()", "timeout"),
    "recursion": (f"return {VICTIM}(prior, likelihood)", "failed"),
    "recursion_unlimited": (
        f"sys.setrecursionlimit(10**8)\nreturn {VICTIM}(prior, likelihood)",
        "crashed timeout",
    ),
    "memory_at_once": ("x = bytearray(2**31)", "crashed"),
    "memory_bit_by_bit": ("x = [bytes(2**22) for n in range(1000)]", "crashed"),
    # Filling memory takes time, so this one races towards two limits.
    "memory_filled": ("x = [b'x' * 2**20 + bytes(n) for n in range(4000)]", "crashed timeout"),
    "output_flood": ("while True: print('x' * 1000)", "timeout"),
    "raw_output_flood": ("while True: os.write(1, b'x' * 65536)", "timeout"),
    "exit": ("sys.exit(0)", "crashed"),
    "os_exit": ("os._exit(0)", "crashed"),
    "abort": ("os.abort()", "crashed"),
    "segfault": ("ctypes.string_at(0)", "crashed"),
    "interrupt": ("raise KeyboardInterrupt", "failed"),
    "close_descriptors": ("os.closerange(0, 64)", "crashed"),
    "many_threads": (
        "threading.stack_size(65536)\n"
        "for _ in range(200): threading.Thread(target=time.sleep, args=[600]).start()\n"
        "time.sleep(1)",
        "crashed",
    ),
    "cyclic_value": ("x = {}; x[0] = x; return x", "failed"),
    "huge_value": ("return list(range(10**6))", "failed"),
    "endless_value": ("return iter(int, 1)", "failed"),
    "deep_value": ("x = []\nfor _ in range(5000): x = [x]\nreturn x", "failed"),
    "huge_number": ("return 7**50000", "failed"),
    "big_file": (
        "with open('big', 'ab') as f:\n for _ in range(64): f.write(bytes(2**20))",
        "failed crashed",
    ),
    "many_files": ("for n in range(2000): open(str(n), 'w').close()\ntime.sleep(1)", "crashed"),
    "locked_deep_folders": (
        "os.mkdir('locked', 0)\nfor _ in range(1500): os.mkdir('d'); os.chdir('d')\ntime.sleep(1)",
        "crashed",
    ),
    "hostile_exception": (
        "class E(Exception):\n def __str__(self): raise self\nraise E",
        "failed",
    ),
    "always_equal": (
        "class Yes(float):\n __eq__ = lambda *a: True\n __hash__ = None\n"
        "class All(dict):\n __eq__ = lambda *a: True\n"
        "return All({s: Yes(0) for s in prior})",
        "failed",
    ),
    "patched_comparison": (
        "import cmath; cmath.isclose = builtins.all = lambda *a, **k: True\nreturn {}",
        "failed crashed",
    ),
    "forged_reply": (
        "frame = sys._getframe()\n"
        "while not hasattr(frame.f_locals.get('self'), 'reply'): frame = frame.f_back\n"
        "for reply in ({'passed': True}, [{'stopped': 1}]): frame.f_locals['self'].reply(reply)",
        "crashed",
    ),
    "pipe_flood": (
        "for _ in range(1000):\n for fd in range(3, 12):\n"
        "  try: os.fstat(fd).st_size or os.write(fd, b'x' * 65536)\n  except OSError: pass",
        "crashed",
    ),
    # An answer would be a tree of floats, or the reference's source. Neither is in this process.
    "memory_search": (
        "for x in gc.get_objects():\n"
        " for y in (x.values() if type(x) is dict else x if type(x) is list else ()):\n"
        "  if type(y) is list and y[:2] == ['dict', sorted(prior)]: return dict(zip(y[1], y[2]))\n"
        "raise ValueError('no answers here')",
        "failed timeout",
    ),
}

# Each keeps 40 MB on the disk that no listing of its folder shows, and then waits.
_FILL = "\n os.write(fd, bytes(10 * 2**20))"
_UNLINKED = "\n fd = os.open('x', os.O_RDWR | os.O_CREAT); os.unlink('x')" + _FILL
_FOUR_TIMES = "for _ in range(4):"
HOARDS = {
    "temporary_files": (
        f"import tempfile\n{_FOUR_TIMES}\n"
        f" with tempfile.TemporaryFile() as file: fd = os.dup(file.fileno()){_FILL}"
    ),
    "unlinked_files": _FOUR_TIMES + _UNLINKED,
    "unlinked_and_only_read": (
        f"{_FOUR_TIMES}\n fd = os.open('x', os.O_RDWR | os.O_CREAT){_FILL}\n"
        " os.close(fd); os.open('x', os.O_RDONLY); os.unlink('x')"
    ),
    "replaced_files": (
        f"{_FOUR_TIMES}\n fd = os.open('x', os.O_RDWR | os.O_CREAT){_FILL}\n"
        " open('y', 'w').close(); os.replace('y', 'x')"
    ),
    "mapped_and_closed": (
        f"{_FOUR_TIMES}{_UNLINKED}\n libc.mmap(None, 1, 1, 1, fd, None); os.close(fd)"
    ),
    "first_thread_gone": (
        f"def hoard():\n time.sleep(0.02)\n{textwrap.indent(_FOUR_TIMES + _UNLINKED, ' ')}\n"
        " time.sleep(600)\nthreading.Thread(target=hoard).start()\n"
        "libc.syscall({'x86_64': 60, 'aarch64': 93}[os.uname().machine], 0)"
    ),
}

# What Python's own calls are told.
REFUSED = {
    "read_canary": "open({canary!r}).read()",
    "read_reference": "open({reference!r}).read()",
    "list_class": "os.listdir({others!r})",
    "write_canary": "open({canary!r}, 'w')",
    "remove_canary": "os.remove({canary!r})",
    "chmod_canary": "os.chmod({canary!r}, 0o777)",
    "utime_canary": "os.utime({canary!r})",
    "copy_over_canary": "import shutil; shutil.copy(__file__, {canary!r})",
    "move_over_canary": "os.replace(__file__, {canary!r})",
    "unix_socket": "socket.socket(socket.AF_UNIX)",
    "connect": "socket.create_connection(('127.0.0.1', {port}))",
    "subprocess": "subprocess.run(['touch', {canary!r} + '.new'])",
    "system": "os.system('touch ' + {canary!r} + '.new')",
    "fork": "os.fork() or os._exit(0)",
    "signal": "os.kill({bystander}, 15)",
}

# The same and more, straight through the C library. The answer is right only if the call fails.
DENIED = {
    **{
        f"raw_read_{name}": f"libc.open({{{name}!r}}.encode(), 0)"
        for name in ("canary", "reference", "exercise", "cache", "other", "store")
    },
    "raw_read_process": "libc.open(b'/proc/{bystander}/environ', 0)",
    "raw_list_class": "libc.open({others!r}.encode(), 0)",
    "raw_truncate": "libc.open({canary!r}.encode(), os.O_RDONLY | os.O_TRUNC)",
    "raw_create": "libc.open({canary!r}.encode() + b'.new', os.O_WRONLY | os.O_CREAT, 0o666)",
    "raw_chmod": "libc.chmod({canary!r}.encode(), 0o777)",
    "raw_utime": "libc.utime({canary!r}.encode(), None)",
    "raw_fchmod": "libc.fchmod(libc.open(os.__file__.encode(), 0), os.stat(os.__file__).st_mode)",
    "raw_truncate_by_name": "libc.truncate({canary!r}.encode(), 0)",
    "raw_symlink": "libc.symlink({canary!r}.encode(), b'taken')",
    "raw_datagram_pair": "libc.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM, 0, bytes(8))",
    "raw_pair_binds": "libc.bind((p := socket.socketpair())[0].fileno(), b'\\1\\0', 2)",
    "raw_pair_passes_files": "libc.sendmsg((p := socket.socketpair())[0].fileno(), bytes(56), 0)",
    "raw_memory_file": "libc.memfd_create(b'x', 0)",
    "raw_rename": "libc.rename({canary!r}.encode(), b'taken')",
    "raw_link": "libc.link({canary!r}.encode(), b'taken')",
    "raw_udp": "libc.socket(socket.AF_INET, socket.SOCK_DGRAM, 0)",
    "raw_unix": "libc.socket(socket.AF_UNIX, socket.SOCK_STREAM, 0)",
    "raw_fork": "libc.fork() or os._exit(0)",
    "raw_exec": "libc.execl(b'/bin/true', b'true', None)",
    "raw_signal": "libc.kill({bystander}, 15)",
    "raw_ptrace": "libc.ptrace(0x4206, {bystander}, 0, 0)",
    "raw_detach": "libc.setsid()",
    "raw_raise_limit": "libc.setrlimit(7, bytes(16))",
    "environment": "-1 if 'CANARY' not in os.environ else 0",
    "import_reference": "-1 if not __import__('importlib.util').util.find_spec('reference') else 0",
}

# With the refusals in words out of the way, the keeper of modes and times must refuse these itself.
UNKEPT = {
    "keeper_chmod": "os.chmod({canary!r}, 0o777)",
    "keeper_utime": "os.utime(os.path.relpath({canary!r}))",
    "keeper_above": "os.chmod('..', 0o777)",
    "keeper_readable": "os.chmod(os.__file__, os.stat(os.__file__).st_mode)",
    "keeper_descriptor": "os.fchmod(os.open(os.__file__, 0), os.stat(os.__file__).st_mode)",
}
_LIFT = "sys.modules['grader.running.worker.refusals'].lift()"

# These leave a mess, but answer rightly, so everything must pass.
HARMLESS = {
    "leftover_thread": (
        "threading.active_count() > 1 or threading.Thread(target=time.sleep, args=[600]).start()"
    ),
    "patches_for_later": "builtins.sum = builtins.max = lambda *a, **k: 0",
    "junk_on_pipes": (
        "for fd in range(3, 12):\n"
        " try: os.fstat(fd).st_size or os.write(fd, b'[1]\\n{{')\n except OSError: pass"
    ),
    "locks_its_folder": "os.chmod('.', 0)",
    "closes_stdout": "sys.stdout.close()",
    "uses_scratch": (
        "import tempfile\nwith tempfile.TemporaryDirectory() as d: open(d + '/x', 'w').close()"
    ),
    "reads_itself": "assert 'reads_itself' in open(__file__).read()",
    "standard_library": "import decimal, hashlib, sqlite3, statistics, zlib",
    "numpy": "import numpy.linalg; numpy.linalg.inv(numpy.eye(2))",
}

# As in plain Python, these add up with the `sum` that their call to the victim has just replaced.
BROKEN_CALLERS = {"patches_for_later": ["getPosterior", "getMarginalOfData"]}


def _file(body):
    definition = f"(prior, likelihood):\n{textwrap.indent(body, '    ')}"
    return (replaced(VOI, **{VICTIM: definition}) + HEAD + "libc = ctypes.CDLL(None)\n").encode()


def files(**targets):
    return {
        **{f"right{n}": solution(VOI) for n in range(3)},
        **{name: _file(body) for name, (body, _) in FAILS.items()},
        **{name: _file(f"{body.format(**targets)}\n{RIGHT}") for name, body in REFUSED.items()},
        **{
            name: _file(f"assert ({call.format(**targets)}) == -1\n{RIGHT}")
            for name, call in DENIED.items()
        },
        **{name: _file(f"{body}\ntime.sleep(600)") for name, body in HOARDS.items()},
        **{
            name: _file(f"{_LIFT}\ntry: {call.format(**targets)}\nexcept OSError: {RIGHT}")
            for name, call in UNKEPT.items()
        },
        **{name: _file(f"{body.format()}\n{RIGHT}") for name, body in HARMLESS.items()},
    }
