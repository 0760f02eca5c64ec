from hypothesis import given
from hypothesis import strategies as st

from minutka.agent.mistakes import Report
from minutka.agent.source import read_yaml
from minutka.agent.writing import write_yaml

TEXTS = st.text() | st.sampled_from(
    ["007", "no", "19:30", "{name}", "1.50", "null", "a #b", "-0", "a\n b\n", "\u00a0a"]
)
SCALARS = TEXTS | st.none() | st.booleans() | st.integers() | st.floats(-1e15, 1e15)
KEYS = st.from_regex(r"[\w$\[\]{}.: -]{1,8}", fullmatch=True)


@given(st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3)))
def test_what_is_written_reads_back_the_same(value):
    assert read_yaml(write_yaml({"key": value}).encode(), Report("en")) == {"key": value}
