"""What can be checked of macOS's confinement without a Mac."""

import ctypes
import sys
import sysconfig
from types import SimpleNamespace

import pytest
from harness import write

from grader.running.sandbox import shared_libraries
from grader.running.worker import probe


def test_homebrews_libraries_are_readable_but_not_its_packages(tmp_path, monkeypatch):
    def binary(*loads):
        return b"\xcf\xfa\xed\xfe" + b"".join(b"\0\0%b\0" % bytes(tmp_path / x) for x in loads)

    write(
        tmp_path,
        {
            "lib/liblzma.5.dylib": binary(),
            "lib/python3.12/site-packages/solution.py": "",
            "lib-dynload/_sqlite3.so": binary("opt/sqlite/lib/libsqlite3.0.dylib"),
            "opt/sqlite/lib/libsqlite3.0.dylib": binary(
                "opt/zlib/lib/libz.dylib", "gone.d/a.dylib"
            ),
            "opt/zlib/lib/libz.dylib": binary("opt/zlib/lib/libz.dylib"),
            "opt/unused/lib/libunused.dylib": binary(),
        },
    )
    flags = {"PY_LDFLAGS_NODIST": f"-L{tmp_path}/lib -Wl,-rpath,{tmp_path}/lib -flto"}
    with monkeypatch.context() as patch:
        patch.setattr(sysconfig, "get_config_var", flags.get)
        patch.setattr(sys, "path", [str(tmp_path / "lib-dynload")])
        patch.setattr(sys, "platform", "darwin")
        readable = shared_libraries.readable()
    assert {path for path in readable if path.startswith(str(tmp_path))} == {
        str(tmp_path / path) for path in ("lib/liblzma.5.dylib", "opt/sqlite/lib", "opt/zlib/lib")
    }


def test_nono_takes_the_rules_that_close_the_systems_services(tmp_path, monkeypatch):
    nono = pytest.importorskip("nono_py")
    from grader.running.confine import seatbelt

    real, given = nono.CapabilitySet(), []

    class Recording:
        def __getattr__(self, name):
            return getattr(real, name)

        def platform_rule(self, rule):
            real.platform_rule(rule)  # raises if it is malformed
            given.append(rule)

    monkeypatch.setattr(nono, "CapabilitySet", Recording)
    seatbelt.prepare({"read": [], "system": [], "workspace": "", "scratch": str(tmp_path)})
    assert real.is_network_blocked
    assert {"(deny mach-lookup)", "(deny process-fork)", "(deny process-exec*)"} <= set(given)


@pytest.mark.skipif(sys.platform == "win32", reason="the probe never runs there")
def test_on_macos_the_probe_names_a_service_that_answers(monkeypatch):
    class Port(ctypes.c_uint):
        in_dll = staticmethod(lambda library, name: 7)

    def look_up(bootstrap, name, found):
        return 0 if name == b"com.apple.pasteboard.1" else 1100

    def only_services(attempt):
        return getattr(attempt, "func", None) is probe._look_up_service and works(attempt)

    works = probe._works
    with monkeypatch.context() as patch:
        patch.setattr(probe, "_works", only_services)
        patch.setattr(ctypes, "CDLL", lambda name: SimpleNamespace(bootstrap_look_up=look_up))
        patch.setattr(ctypes, "c_uint", Port)
        patch.setattr(sys, "platform", "darwin")
        found = probe.breaches([], "canary", 0)
    assert found == ["reach com.apple.pasteboard.1"]
