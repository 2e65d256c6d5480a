"""An app's remembered choices, in a JSON file that a person can edit."""

import json
import os
from collections.abc import Iterator, MutableMapping
from pathlib import Path
from typing import Any, Self

import platformdirs

from gridkit._saving.json_text import check_depth, check_size, parse_object, read_bytes
from gridkit._values.errors import FormatError, OptionsError, quote
from gridkit.files import replacing

__all__ = ["Settings"]

_LOCK_SECONDS = 60


class Settings(MutableMapping[str, Any]):
    """A mapping from text to JSON values, held in memory and written on `flush` or `close`.

    A value is copied when it is set. A list or dict that you get back is live: edits to it are
    written by any later flush. Several processes and threads can write one file, under
    the lock `.<name>.lock`. If you edit a value into one that JSON cannot hold, `flush` writes the
    other keys and then raises `OptionsError`.

    Args:
        path: The file; by default `settings.json` in the user's configuration folder for `app`.
        app: The program's name.

    Raises:
        FormatError: The file is damaged. It is left as it is.
    """

    def __init__(self, path: str | os.PathLike[str] | None = None, *, app: str = "gridkit") -> None:
        if path is None:
            path = platformdirs.user_config_path(app, appauthor=False) / "settings.json"
        self._path = Path(path).absolute()
        self._values = self._read()
        self._written = {key: json.dumps(value) for key, value in self._values.items()}

    @property
    def path(self) -> Path:
        """The file."""
        return self._path

    def flush(self) -> None:
        """Write the keys that have changed, atomically, and take up other writers' changes.

        Raises:
            FormatError: The file has been damaged since it was read. It is left as it is.
            OptionsError: A value was edited into something that JSON cannot hold. The other keys
                are written first.
            TimeoutError: Another writer held the file's lock for a minute.
        """
        now, errors = self._as_texts()
        if now != self._written:
            import filelock  # Here, as it is slow to import.

            target = Path(os.path.realpath(self._path))  # One lock, by whatever link it is reached.
            target.parent.mkdir(parents=True, exist_ok=True)
            with filelock.FileLock(target.with_name(f".{target.name}.lock"), _LOCK_SECONDS):
                now, errors = self._as_texts()  # Another thread may have flushed meanwhile.
                self._merge(now)
        if errors:
            raise errors[0]

    def close(self) -> None:
        """Flush. Leaving a `with` block does the same."""
        self.flush()

    def _read(self) -> dict[str, Any]:
        try:
            data = read_bytes(self._path)
        except FileNotFoundError:
            return {}
        return parse_object(data, f"the settings file {self._path}") if data.strip() else {}

    def _as_texts(self) -> tuple[dict[str, str], list[OptionsError]]:
        """Each value as JSON. One that JSON cannot hold counts as unchanged."""
        texts, errors = {}, []
        for key, value in self._values.copy().items():
            try:
                texts[key] = _as_json(key, value)
            except OptionsError as error:
                errors.append(error)
                if key in self._written:
                    texts[key] = self._written[key]
        return texts, errors

    def _merge(self, now: dict[str, str]) -> None:
        merged = self._read()
        for key in self._written.keys() - now.keys():
            merged.pop(key, None)
        merged |= {key: json.loads(now[key]) for key in now if now[key] != self._written.get(key)}
        text = json.dumps(merged, indent=2, ensure_ascii=False) + "\n"
        data = text.encode(errors="backslashreplace")  # A lone surrogate becomes its JSON escape.
        check_size(data, "the settings")
        with replacing(self._path) as file:
            file.write(data.decode())
        self._written = {key: json.dumps(value) for key, value in merged.items()}
        for key in now.keys() - merged.keys():
            self._values.pop(key, None)
        for key, value in merged.items():
            if self._written[key] != now.get(key):
                self._values[key] = _updated(self._values.get(key), value)

    def setdefault(self, key: str, default: Any = None) -> Any:
        """The live value of `key`, which is first set to `default` if it is missing."""
        if key not in self._values:
            self[key] = default
        return self._values[key]

    def __getitem__(self, key: str) -> Any:
        return self._values[key]

    def __setitem__(self, key: str, value: Any) -> None:
        if not isinstance(key, str):
            raise OptionsError(f"a setting's name must be text, not {quote(key)}")
        text = _as_json(key, value)
        if key not in self._values or value is not self._values[key]:  # `+=` keeps a list live.
            self._values[key] = json.loads(text)

    def __delitem__(self, key: str) -> None:
        del self._values[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _as_json(key: str, value: Any) -> str:
    what = f"the setting {quote(key)}"
    try:
        text = json.dumps(value, allow_nan=False)
        check_size(text, what)
        if isinstance(value, dict | list | tuple):
            check_depth({key: (read_back := json.loads(text))}, what)
            text = json.dumps(read_back)  # The keys 1 and "1" have become one.
    except FormatError as error:
        raise OptionsError(str(error)) from None
    except (TypeError, ValueError, RecursionError) as error:
        raise OptionsError(f"{what} must be a JSON value: {error}") from None
    return text


def _updated(held: Any, new: Any) -> Any:
    """`new`, written into the lists and dicts of `held`, which the program may still refer to."""
    if isinstance(held, dict) and isinstance(new, dict):
        items = {key: _updated(held.get(key), value) for key, value in new.items()}
        held.clear()
        held.update(items)
        return held
    if isinstance(held, list) and isinstance(new, list):
        # Items may have moved, so only one that is unchanged is known to be the same item.
        held[:] = [
            held[i] if i < len(held) and repr(held[i]) == repr(item) else item
            for i, item in enumerate(new)
        ]
        return held
    return new
