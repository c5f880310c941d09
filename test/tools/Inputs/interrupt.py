"""Interrupts 'reqsan check' once its job is asleep. The arguments are the whole command."""

import os
import pty
import signal
import subprocess
import sys
import time
from pathlib import Path


def await_sleep() -> None:
    while not Path("asleep").exists():
        time.sleep(0.02)
    Path("asleep").unlink()


def read_to_end(terminal: int) -> str:
    """A terminal ends with an error, and only once no process has it open."""
    output = b""
    try:
        while chunk := os.read(terminal, 4096):
            output += chunk
    except OSError:
        pass
    return output.decode()


def by_control_c(word: str) -> tuple[int, str]:
    pid, terminal = pty.fork()
    if pid == 0:
        os.execv(sys.argv[1], [*sys.argv[1:], word])
    await_sleep()
    os.write(terminal, b"\x03")
    output = read_to_end(terminal)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), output


def by_kill(word: str) -> tuple[int, str]:
    with subprocess.Popen([*sys.argv[1:], word], stderr=subprocess.PIPE, text=True) as check:
        await_sleep()
        check.send_signal(signal.SIGTERM)
        return check.wait(), check.stderr.read()


os.environ["REQSAN_OPTIONS"] = "halt_on_error=0"
code, output = by_control_c("error")
assert code == 66 and "error: request-outlives-heap" in output, (code, output)
assert "stopped by signal 2" in output, output
code, output = by_kill("nothing")
assert code == 128 + signal.SIGTERM and "ReqSan: incomplete" in output, (code, output)
assert not Path("went-on").exists()
assert not list(Path().glob(".reqsan-*"))
