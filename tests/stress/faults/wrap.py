#!/usr/bin/env python3
"""usage: wrap.py DOOR_FOLDER OUTPUT_C OUTPUT_LINK_ARGUMENTS WRAPPER_SOURCE...

Writes a wrapper for each fallible function of the door, which notes when a fault has made it fail,
and the linker's arguments for those and for the wrappers of the system's calls. A new function of
the door is thereby tested, or else fails the test until it has a scene or is excused here.
"""

import re
import sys
from pathlib import Path

EXCUSED = {
    "answers a question": """
        entry_compare_names entry_is_temporary entry_needs_slash error_from_libuv
        fiber_find_cxx_exceptions fiber_has_overflowed fiber_holds fiber_is_current fiber_resume
        file_is_stream file_writer_withdraw memory_is_checked notifier_read poller_give_way
        poller_is_alive poller_needs_another_look poller_uv process_id signal_can_wait
        signal_catcher_take system_gives_frames thread_identity thread_stack_holds
        thread_stack_is_left""",
    "is called only in the checked mode, after a crash": "pages_unguard",
    "fails only on other systems": "child_borrow_environment doorbell_descriptor",
    "fails only for a descriptor that the program has closed":
        "descriptor_check descriptor_watch_set",
    "fails only for a child that has become another user's": "child_kill child_signal",
}

DECLARATION = re.compile(r"^(?!typedef|static)(\w[\w ]*[ *]\*?)(\w+)\(([^;{]*)\);", re.MULTILINE)
WRAPPER = re.compile(r"^(?:WRAP|MAY_FAIL|MAY_GIVE)\(\s*(\w+)", re.MULTILINE)


def sign_of_failure(result: str) -> str | None:
    if result in ("int", "ptrdiff_t"):
        return "result < 0"
    if result == "bool" or (result.endswith("*") and not result.startswith("const")):
        return "!result"
    return None


def wrapper(index: int, result: str, name: str, parameters: str) -> str:
    arguments = "" if parameters == "void" else ", ".join(
        re.findall(r"(\w+)(?:\[\w*\])?(?:,|$)", parameters))
    return f"""
extern __typeof__({name}) __real_{name}, __wrap_{name};
{result} __wrap_{name}({parameters})
{{
    const long before = failures_so_far();
    {result} result = __real_{name}({arguments});
    if ({sign_of_failure(result)} && failures_so_far() > before)
        has_failed[{index}] = true;
    return result;
}}
"""


def main(door: str, output: str, link_arguments: str, *sources: str) -> None:
    # The platforms' fibers share fiber_pool.h among themselves.
    headers = sorted(path for path in Path(door).glob("*.h") if path.name != "fiber_pool.h")
    declared = [(result.strip(), name, parameters) for path in headers
                for result, name, parameters in DECLARATION.findall(path.read_text())]
    excused = set(" ".join(EXCUSED.values()).split())
    if unknown := excused - {name for _, name, _ in declared}:
        sys.exit(f"wrap.py: not found in the door: {' '.join(sorted(unknown))}")
    fallible = [each for each in declared if sign_of_failure(each[0]) and each[1] not in excused]
    names = [name for _, name, _ in fallible]

    includes = "".join(f'#include "scheduler/platform/{path.name}"\n' for path in headers)
    quoted = ", ".join(f'"{name}"' for name in names)
    wrappers = "".join(wrapper(index, *each) for index, each in enumerate(fallible))
    Path(output).write_text(f"""#include <stdatomic.h>
{includes}#include "tests/stress/faults/faults.h"

static const char *const names[] = {{{quoted}}};
static atomic_bool has_failed[{len(names)}];

const char *door_never_failed(int skipped)
{{
    for (int i = 0; i < {len(names)}; i++) {{
        if (!has_failed[i] && skipped-- == 0)
            return names[i];
    }}
    return NULL;
}}
{wrappers}""")
    names += [name for source in sources for name in WRAPPER.findall(Path(source).read_text())]
    Path(link_arguments).write_text("".join(f"--wrap={name}\n" for name in names))


if __name__ == "__main__":
    main(*sys.argv[1:])
