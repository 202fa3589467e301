"""`ds-widget`: data goes to standard output, and all else to standard error."""

import os
import sys
import warnings
from collections.abc import Sequence
from functools import cache

from ds_widget._base.errors import Error, Notice
from ds_widget._base.messages import message_of
from ds_widget._cli import commands, terminal
from ds_widget._cli.arguments import build_parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return the exit status."""
    parser = build_parser()
    words = list(sys.argv[1:] if argv is None else argv)
    arguments, unknown = parser.parse_known_args(words)
    if unknown and arguments.command != "demo":
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    try:
        if arguments.command == "demo":
            return commands.demo(words[1:])
        with warnings.catch_warnings():
            warnings.simplefilter("always", Notice)
            tell_once = cache(terminal.tell)  # several questions may raise the same notice
            warnings.showwarning = lambda message, *_, **__: tell_once(message_of(message))
            commands.COMMANDS[arguments.command](arguments)
        sys.stdout.flush()
    except Error as error:
        terminal.tell(message_of(error), "error")
        return 1
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python would complain again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        terminal.tell(f"{error.strerror or error}. Check the disk and the paths.", "error")
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
