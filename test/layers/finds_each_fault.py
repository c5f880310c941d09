"""Gives check_layers.py a small tree that breaks each rule once."""

import subprocess
import tempfile
from pathlib import Path

from check_layers import faults_of_objects, faults_of_tree

FILES = {
    "runtime/core/upcalls.h": "void raise();",
    "runtime/core/up.cpp": '#include "mpi/call.h"\n#include <mpi.h>\nasm("");',
    "runtime/mpi/call.h": '#include "core/upcalls.h"\nthread_local int own;',
    "runtime/misc/stray.h": "",
    "tools/tool.cpp": '#include "../runtime/core/upcalls.h"',
    "pass/CMakeLists.txt": "add_library(pass ../runtime/core/up.cpp)",
    **{f"common/heap/{number}.h": "" for number in range(50)},
}
DECLARATIONS = "namespace reqsan::core { void raise(); void hidden(); }\n"
OBJECTS = {
    "core": "void use() { reqsan::core::raise(); reqsan::core::hidden(); }",
    "report": "void reqsan::core::raise() {} void reqsan::core::hidden() {}",
}

with tempfile.TemporaryDirectory() as folder:
    root = Path(folder).resolve()
    for name, text in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    objects = [root / "part.dir" / layer / "a.o" for layer in OBJECTS]
    for file, source in zip(objects, OBJECTS.values(), strict=True):
        file.parent.mkdir(parents=True)
        command = ["c++", "-std=c++17", "-xc++", "-c", "-", "-o", file]
        subprocess.run(command, input=DECLARATIONS + source, text=True, check=True)
    faults = [*faults_of_tree(root), *faults_of_objects(root, [str(file) for file in objects])]

assert faults == [
    "pass/CMakeLists.txt compiles something out of runtime/",
    "runtime/core/up.cpp includes runtime/mpi/call.h",
    "runtime/core/up.cpp includes mpi.h",
    "runtime/core/up.cpp has assembly",
    "runtime/misc/stray.h is in no layer",
    "runtime/mpi/call.h has 'thread_local', which belongs in runtime/base/thread_state.h",
    "tools/tool.cpp includes runtime/core/upcalls.h",
    "common/heap has 50 files",
    "runtime/core/a.o calls _ZN6reqsan4core6hiddenEv of runtime/report/a.o",
], faults
