"""Few-shot accuracy and CPU time of inkgraph and its rivals, as the tables of docs/accuracy.md.

Finished results are kept in RESULTS, so an interrupted run resumes. Needs the `bench` extra.
"""

import argparse
import sys
from pathlib import Path

from accuracy_report import tables, update_docs
from contest import MODELS, forget, read_results, run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder of public data")
    parser.add_argument("results", type=Path, metavar="RESULTS", help="a JSON Lines file")
    parser.add_argument(
        "--models", nargs="*", choices=MODELS, default=MODELS, help="run only these"
    )
    parser.add_argument("--again", choices=MODELS, help="discard this model's results first")
    parser.add_argument("--docs", type=Path, help="refresh the page in this folder")
    args = parser.parse_args()
    if args.again:
        forget(args.results, args.again)
    for model in args.models:
        for result in run(model, args.data, args.results):
            print(model, result.task, result.draw, f"{result.accuracy:.1f}", file=sys.stderr)
    results = read_results(args.results)
    print(*tables(results).values(), sep="\n")
    if args.docs:
        update_docs(results, args.docs)


if __name__ == "__main__":
    main()
