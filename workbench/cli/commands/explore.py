"""Open the Explorer in a browser."""

import argparse

from workbench.cli.arguments import file_name, whole_number


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=file_name, nargs="?", metavar="FILE", help="a data set to start with"
    )
    parser.add_argument("--port", type=whole_number(1, 65535), help="default: a free one")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(arguments: argparse.Namespace) -> int:
    from workbench.explorer.server import serve

    serve(arguments.file, port=arguments.port, open_browser=not arguments.no_browser)
    return 0
