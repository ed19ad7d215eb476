"""Describes the machine and the software that a run measured."""

import json
import os
import platform
import shutil
import subprocess
from pathlib import Path

LIBRARIES = ("libuv", "libevent_core", "glib-2.0", "sdl2")


def introspect(build, topic):
    """What Meson knows about a build directory."""
    return json.loads((build / "meson-info" / f"intro-{topic}.json").read_text())


def node():
    """The path of the Node.js that serves as a peer, or None."""
    return shutil.which(os.environ.get("NODE", "node"))


def version_of(command):
    return subprocess.check_output([*command, "--version"], text=True).splitlines()[0]


def processor():
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(models, platform.machine())


def describe(build):
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    options = {option["name"]: option["value"] for option in introspect(build, "buildoptions")}
    harness = next(target for target in introspect(build, "targets") if target["name"] == "bench")
    compiler = harness["target_sources"][0]["compiler"]
    versions = {
        library["name"]: library["version"]
        for library in introspect(build, "dependencies")
        if library["name"] in LIBRARIES
    }
    if node():
        versions["Node.js"] = version_of([node()])
    return {
        "Processor": f"{processor()}, {os.cpu_count()} cores, {memory / 2**30:.0f} GiB",
        "System": f"{platform.freedesktop_os_release()['PRETTY_NAME']}, "
        f"Linux {platform.release().partition('-')[0]}",
        "Compiler": f"{version_of(compiler)}, -O{options['optimization']}",
        "Libraries": ", ".join(f"{name} {version}" for name, version in versions.items()),
    }
