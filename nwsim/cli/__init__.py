"""The `nwsim` command."""

import sys

from nwsim.cli.exit_codes import EXIT_INTERRUPTED


def main() -> None:
    """Its imports are inside, since Ctrl-C may strike in the time that they take."""
    try:
        from nwsim.cli.interrupts import hearing_ctrl_c

        with hearing_ctrl_c():
            from nwsim.cli.app import run_command

            run_command()
    except KeyboardInterrupt:
        sys.exit(EXIT_INTERRUPTED)
