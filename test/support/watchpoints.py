"""Whether this system lets a process watch its own memory. Containers often do not."""

import ctypes
import os
import struct

SYS_PERF_EVENT_OPEN = 298
PERF_TYPE_BREAKPOINT = 5
ATTRIBUTES_SIZE = 128
HW_BREAKPOINT_W = 2
EXCLUDE_KERNEL, EXCLUDE_HV, REMOVE_ON_EXEC, SIGTRAP = 1 << 5, 1 << 6, 1 << 36, 1 << 37


def why_watchpoints_are_denied() -> str:
    """Empty if they are not."""
    watched = ctypes.c_char()
    flags = EXCLUDE_KERNEL | EXCLUDE_HV | REMOVE_ON_EXEC | SIGTRAP
    head = struct.pack("IIQQQQQ", PERF_TYPE_BREAKPOINT, ATTRIBUTES_SIZE, 0, 1, 0, 0, flags)
    tail = struct.pack("IIQQ", 0, HW_BREAKPOINT_W, ctypes.addressof(watched), 1)
    attributes = ctypes.create_string_buffer(head + tail, ATTRIBUTES_SIZE)
    libc = ctypes.CDLL(None, use_errno=True)
    descriptor = libc.syscall(SYS_PERF_EVENT_OPEN, attributes, 0, -1, -1, ctypes.c_ulong(0))
    if descriptor < 0:
        return f"perf_event_open: {os.strerror(ctypes.get_errno())}"
    os.close(descriptor)
    return ""
