"""Bit-fields have gcc's layout and values in every dialect, on every back end."""

from pathlib import Path

import pytest
from layout.oracle import DIALECTS, assert_agrees_with_gcc


@pytest.mark.parametrize("suffix", DIALECTS)
def test_bit_fields_agree_with_gcc(backend, suffix):
    assert_agrees_with_gcc(backend, Path(__file__).parent / "bit_fields.h", suffix)
