"""Count the mistakes that the kit catches by its laws alone, and with each kind of claim."""

import argparse
import re
from collections import Counter

from gridkit.testing import LAWS, check_game
from tests.testing.trial_games import ataxx, kalah, lines_of_action, pente

WAYS = {
    "laws": [],
    "invariants and symmetries": ["invariants", "symmetries"],
    "all claims": ["reference", "invariants", "symmetries"],
}


def verdict(rules, **arguments):
    try:
        check_game(rules, laws=[law for law in LAWS if not law.startswith("same-")], **arguments)
    except AssertionError as error:
        return re.search(r'"(.*?)"', str(error))[1]
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    seed, caught = parser.parse_args().seed, Counter()
    for module in (ataxx, pente, kalah, lines_of_action):
        rejection = verdict(module.GAME, seed=seed, **module.CLAIMS)
        print(f"{module.GAME.name}: {rejection or 'sound'}", flush=True)
        for rules in module.MISTAKES:
            for way, kinds in WAYS.items():
                law = verdict(rules, seed=seed, **{kind: module.CLAIMS[kind] for kind in kinds})
                caught[way] += bool(law)
                print(f"  {rules.name}, with {way}: {law or 'missed'}", flush=True)
    print(", ".join(f"{caught[way]} of 12 caught with {way}" for way in WAYS))


if __name__ == "__main__":
    main()
