"""The `nwsim` command."""

import atexit
import gc
import os
import sys

EXIT_FAILED, EXIT_BAD_INPUT, EXIT_OUT_OF_BAND, EXIT_INTERRUPTED = 1, 2, 3, 130


def main() -> None:
    """Its imports are inside, since Ctrl-C may strike in the time that they take."""
    gc.set_threshold(250_000)  # loading Numba makes many objects, and next to no garbage
    # Its idle threads would spin on the cores that play the games.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        from nwsim.cli.interrupts import hearing_ctrl_c

        with hearing_ctrl_c():
            from nwsim.cli.app import run_command

            run_command()
    except KeyboardInterrupt:
        sys.exit(EXIT_INTERRUPTED)
    finally:
        atexit.register(gc.freeze)  # or the exit would sift through all of those objects
