"""KCC_DEVICE=sanitize and KCC_DEVICE=profile on whole programs. sanitized.cu says what each case must find."""

import json
import re
import signal
from pathlib import Path

import pytest

SOURCE = (Path(__file__).parent / "sanitized.cu").read_text()
CASES = re.findall(r"CASE\((\w+)\)[,}]", SOURCE)


def marked(pattern, case):
    """The line and the match of each comment that is meant for the case."""
    matches = ((number, re.search(pattern, line)) for number, line in enumerate(SOURCE.splitlines(), 1))
    return [(number, match) for number, match in matches if match and case in match[1].split()]


@pytest.fixture(scope="module")
def program(build_program):
    return build_program(SOURCE, "-O1")


@pytest.mark.parametrize("case", [case for case in CASES if case != "profiled"])
def test_findings_are_those_that_the_source_marks(program, case):
    expected = marked(r"// finds ([\w ]+): (\w+) ([\w-]+) (.*)", case)
    has_error = any(match[2] == "error" for _, match in expected)
    env = {"KCC_DIAGNOSTICS": "json", "KCC_SAMPLE_BLOCKS": "4" if case.startswith("sampled") else ""}
    status = -signal.SIGABRT if case == "dies" else int(has_error)
    result = program(case, device="sanitize", env=env, status=status)
    assert result.stdout == ("" if case in ("leaks", "dies") else "ended\n")
    found = json.loads(result.stderr)["diagnostics"]
    assert any(each["name"] == "undecided" for each in found) == case.startswith("sampled")
    found = sorted((each for each in found if each["name"] != "undecided"), key=lambda each: each["line"])
    assert {(each["file"], each["line"], each["severity"], each["name"]) for each in found} == {
        ("main.cu", line, match[2], match[3]) for line, match in expected
    }
    for finding, (_, match) in zip(found, expected, strict=True):
        assert match[4] in finding["message"]
    noted = {note["line"] for each in found for note in each["notes"]}
    assert {line for line, _ in marked(r"// notes ([\w ]+)$", case)} <= noted


def test_text_shows_the_hosts_line_and_ends_with_a_summary(program):
    text = program("host_access", device="sanitize", status=1).stderr
    assert "|         sum += ((volatile int *)a)[i];" in text
    assert text.endswith("kcc: 2 errors and 0 warnings in 1 launch\n")


def test_a_failing_program_keeps_its_status(program):
    assert "[race]" in program("races", "7", device="sanitize", status=7).stderr


def test_sarif_goes_to_a_file_with_locations(program, tmp_path):
    env = {"KCC_DIAGNOSTICS": f"sarif:{tmp_path / 'out.sarif'}"}
    assert "[leak]" in program("leaks", device="sanitize", env=env).stderr
    results = json.loads((tmp_path / "out.sarif").read_text())["runs"][0]["results"]
    places = [result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for result in results]
    assert places == ["main.cu", "main.cu"]


def test_the_summary_admits_to_a_sample(program):
    text = program("sampled", device="sanitize", env={"KCC_SAMPLE_BLOCKS": "5"}).stderr
    assert "102 launches; KCC_SAMPLE_BLOCKS checked a sample of 55 of the 6514 blocks, in 11 launches" in text


def test_a_profile_is_summed_over_the_launches(program):
    text = program("profiled", device="profile").stderr
    assert re.findall(r"profile of .*", text) == [
        "profile of stride_shared: 3 launches, 6 blocks of 32 threads"
    ]
    assert re.findall(r"(\d+) bank conflicts \[", text) == ["186", "186"]
    assert re.search(r"total +- +192 +100% +192 +192 +372", text)
