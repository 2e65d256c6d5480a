import collections
import itertools

import pytest

from gridkit import OptionsError, Random


def test_outputs_are_the_published_splitmix64_sequence():
    random = Random(1234567)
    assert [random.below(2**64) for _ in range(3)] == [
        6457827717110365317,
        3203168211198807973,
        9817491932198370423,
    ]


def test_every_method_is_fixed_for_good():
    random, items = Random(7), list(range(8))
    random.shuffle(items)
    drawn = items, random.sample(range(10), 3), random.choice("abcdef"), random.below(10**18)
    assert drawn == ([7, 4, 6, 1, 2, 5, 0, 3], [3, 2, 5], "a", 959874076573091583)


def test_outputs_that_would_bias_the_result_are_drawn_again():
    n, raw, random = 2**63 + 1, Random(3), Random(3)
    products = (raw.below(2**64) * n for _ in range(60))
    fair = [product >> 64 for product in products if product % 2**64 >= 2**64 % n]
    assert 15 < len(fair) < 45
    assert [random.below(n) for _ in fair] == fair


def test_every_order_is_equally_likely():
    random, shuffles, samples = Random(0), collections.Counter(), collections.Counter()
    for _ in range(6000):
        random.shuffle(items := [1, 2, 3])
        shuffles[tuple(items)] += 1
        samples[tuple(random.sample([1, 2, 3], 3))] += 1
    for order in itertools.permutations([1, 2, 3]):
        assert 900 < shuffles[order] < 1100
        assert 900 < samples[order] < 1100


def test_impossible_draws_are_refused():
    random = Random(0)
    assert (random.below(1), random.sample([], 0)) == (0, [])
    for n in (0, -1, 2**64 + 1):
        with pytest.raises(ValueError, match="from 1 to"):
            random.below(n)
    with pytest.raises(IndexError, match="empty"):
        random.choice([])
    for k in (-1, 2):
        with pytest.raises(ValueError, match="cannot take"):
            random.sample([1], k)


@pytest.mark.parametrize("seed", [-1, 2**64, True, 1.0, "1"])
def test_a_seed_is_an_integer_of_64_bits(seed):
    with pytest.raises(OptionsError, match="seed must be an integer from 0"):
        Random(seed)


def test_a_numpy_integer_is_a_seed():
    numpy = pytest.importorskip("numpy")
    assert Random(numpy.uint8(7)).below(numpy.int64(10**9)) == Random(7).below(10**9)


def test_a_numpy_boolean_is_no_seed_even_where_numpy_lets_it_index():
    class OldTrue:
        dtype = pytest.importorskip("numpy").dtype(bool)

        def __index__(self):
            return 1

    with pytest.raises(OptionsError, match="seed must be an integer"):
        Random(OldTrue())
