"""Puzzles from Simon Tatham's generators, as the texts that the example genres take."""

import os
import re
import shutil
import subprocess

# For each genre: his program, its parameters before the level, and its levels from the easiest.
PROGRAMS = {
    "light-up": ("sgt-lightup", "10x10b20s4d", "012"),
    "slitherlink": ("sgt-loopy", "10x10t0d", "enth"),
    "kenken": ("sgt-keen", "6d", "enhxu"),
    "hitori": ("sgt-singles", "10x10d", "ek"),
}
HARD = {"light-up": "2", "slitherlink": "h", "kenken": "h", "hitori": "k"}
MISSING = "Simon Tatham's puzzles (sgt-puzzles) are not installed"


def program(genre):
    path = os.pathsep.join([os.environ.get("PATH", ""), "/usr/games"])
    return shutil.which(PROGRAMS[genre][0], path=path)


def generate(genre, level, count):
    command = [program(genre), "--generate", str(count), f"{PROGRAMS[genre][1]}{level}#1"]
    lines = subprocess.check_output(command, text=True).split()
    return [text_of(genre, *line.split(":")) for line in lines]


def text_of(genre, shape, description):
    size = int(re.match(r"\d+", shape)[0])
    if genre == "kenken":
        words = _cages(size, *description.split(","))
    elif genre == "hitori":
        words = [str(int(symbol, 36)) for symbol in description]
    else:  # A small letter is a run of empty cells.
        words = re.sub("[a-z]", lambda run: "-" * _length(run[0]), description).replace("B", "x")
    rows = [" ".join(words[start : start + size]) for start in range(0, len(words), size)]
    return "\n".join([f"{size} {size}", *rows])


def _length(letter):
    return ord(letter) - ord("a") + 1


def _cages(size, walls, clues):
    """A letter is that many gaps and then a wall, `_` is a wall, and a number repeats either."""
    walls = re.sub(r"(\D)(\d+)", lambda repeat: repeat[1] * int(repeat[2]), walls)
    gaps = "".join("|" if each == "_" else " " * _length(each) + "|" for each in walls)
    steps = [(line, place) for line in range(size) for place in range(size - 1)]
    pairs = [(row * size + col, row * size + col + 1) for row, col in steps]
    pairs += [(row * size + col, (row + 1) * size + col) for col, row in steps]
    cages = list(range(size * size))  # Each is named by its first cell.
    for (one, other), gap in zip(pairs, gaps, strict=False):
        if gap == " ":
            kept, merged = sorted([cages[one], cages[other]])
            cages = [kept if cage == merged else cage for cage in cages]
    signs = dict(zip("amsd", "+*-/", strict=True))
    texts = (number + signs[sign] for sign, number in re.findall(r"(\D)(\d+)", clues))
    return [next(texts) if cage == at else "-" for at, cage in enumerate(cages)] + [
        *map(str, cages)
    ]
