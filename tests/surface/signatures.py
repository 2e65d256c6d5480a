"""Breaking changes to the Python API, as griffe finds them between two source trees."""

import subprocess

import griffe

from tests.surface import ROOT


def git(*arguments):
    done = subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, f"the guard needs a git clone with its history: {done.stderr}"
    return done.stdout.strip()


def extract(commit, folder, paths=("gridkit", "plugins", "examples")):
    """Write the source of a commit into `folder`."""
    folder.mkdir()
    git("archive", "--output", folder / "tar", commit, *paths)
    subprocess.run(["tar", "-xf", "tar"], cwd=folder, check=True)
    return folder


def load(root):
    """The packages of a source tree, by name. Nothing is imported."""
    loader = griffe.GriffeLoader(search_paths=[root, root / "plugins"], allow_inspection=False)
    names = [
        "gridkit",
        *(p.parent.name for p in sorted(root.glob("plugins/gridkit_*/__init__.py"))),
    ]
    packages = {name: loader.load(name, try_relative_path=False) for name in names}
    loader.resolve_aliases(external=False)
    return packages


def breaks(old, new):
    found = [f"{name}: Package was removed" for name in old if name not in new]
    for name in old.keys() & new.keys():
        found += [
            f"{breakage.obj.path}: {breakage.kind.value}"
            for breakage in griffe.find_breaking_changes(old[name], new[name])
            # That compares source text, which may be rewritten. The record holds the values.
            if breakage.kind is not griffe.BreakageKind.ATTRIBUTE_CHANGED_VALUE
        ]
    return sorted(set(found))
