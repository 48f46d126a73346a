"""Prints "N passed, N failed" for JUnit reports of Meson's, counting each test case."""

import sys
from xml.etree import ElementTree


def main(reports: list[str]) -> None:
    cases = [case for report in reports for case in ElementTree.parse(report).iter("testcase")]
    outcomes = [{child.tag for child in case} for case in cases]
    failed = sum(bool(tags & {"failure", "error"}) for tags in outcomes)
    skipped = sum("skipped" in tags for tags in outcomes)
    if skipped:
        print(f"{skipped} skipped")
    print(f"{len(cases) - failed - skipped} passed, {failed} failed")


main(sys.argv[1:])
