"""Signals a 'reqsan run' that stays as its program's parent. The argument is the reqsan command."""

import signal
import subprocess
import sys

PROGRAM = """
import signal, sys, time
signal.signal(signal.SIGUSR1, lambda *_: sys.exit(5))
print(flush=True)
for _ in range(1000):  # Python runs a handler only after a sleep that began too late for it
    time.sleep(0.1)
"""


def status_after(number: int) -> int:
    command = [sys.argv[1], "run", sys.executable, "-c", PROGRAM]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as parent:
        assert parent.stdout is not None
        parent.stdout.readline()
        parent.send_signal(number)
        parent.stdout.read()  # which returns only once the program has ended too
        return parent.wait()


assert status_after(signal.SIGUSR1) == 5
assert status_after(signal.SIGTERM) == -signal.SIGTERM
assert status_after(signal.SIGKILL) == -signal.SIGKILL
