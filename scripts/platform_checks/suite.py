"""Runs some of the tests, and reads pytest's report for what failed and what was skipped."""

import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from scripts.platform_checks.steps import Command, Environment, expect, status_of, tail

PYTEST = (sys.executable, "-m", "pytest", "-n", "logical")


def run_pytest(command: Command, folder: Path, environment: Environment | None = None) -> str:
    report, log = folder / "report.xml", folder / "pytest.log"
    status = status_of([*command, "-q", "--junitxml", report], log, environment)
    expect(report.exists(), f"pytest did not run:\n{tail(log)}")
    cases = list(ElementTree.parse(report).iter("testcase"))
    failed = [
        f"failed: {case.get('classname')}.{case.get('name')}"
        for case in cases
        if any(child.tag in ("failure", "error") for child in case)
    ]
    skips = Counter(it.get("message") for case in cases for it in case.iter("skipped"))
    passed = len(cases) - len(failed) - skips.total()
    skipped = [f"skipped {count}: {reason}" for reason, count in skips.items()]
    account = "\n".join([f"{passed} of {len(cases)} tests passed", *failed, *skipped])
    expect(status == 0 and passed, account)
    return account
