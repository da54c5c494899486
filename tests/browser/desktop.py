"""A virtual screen with a window manager, where the full screen, Esc and open menus are real."""

import os
import subprocess
from contextlib import contextmanager


@contextmanager
def desktop():
    """Gives the environment for programs that are to use it."""
    start = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp"]
    with subprocess.Popen(start, stdout=subprocess.PIPE, text=True) as screen:
        env = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
        with subprocess.Popen(["openbox"], env=env, stdout=subprocess.DEVNULL) as windows:
            try:
                yield env
            finally:
                windows.terminate()
                screen.terminate()


def press_keys(env, *names):
    subprocess.run(["xdotool", "key", *names], env=env, check=True)
