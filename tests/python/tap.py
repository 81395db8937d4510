"""usage: tap.py FILE. Runs the unittest cases of a file, and prints a line for each, as TAP."""
from __future__ import annotations

import importlib
import sys
import unittest
from pathlib import Path


def report(number: int, test: unittest.TestCase) -> bool:
    result = unittest.TestResult()
    test.run(result)
    name = test.id().rpartition(".test_")[2].replace("_", " ")
    skip = f" # skip {result.skipped[0][1]}" if result.skipped else ""
    print("ok" if result.wasSuccessful() else "not ok", number, name + skip, flush=True)
    for _, trace in result.errors + result.failures:
        print("# " + trace.rstrip().replace("\n", "\n# "))
    return result.wasSuccessful()


if __name__ == "__main__":
    module = importlib.import_module(Path(sys.argv[1]).stem)
    cases = unittest.defaultTestLoader.loadTestsFromModule(module)
    tests = [test for case in cases if isinstance(case, unittest.TestSuite) for test in case]
    passed = [report(number, test) for number, test in enumerate(tests, 1)
              if isinstance(test, unittest.TestCase)]
    sys.exit(not passed or not all(passed))
