"""What a release offers to programs, in a form that a later one can be held to."""

import json
import math
from dataclasses import dataclass, field
from pathlib import Path

RELEASES = Path(__file__).with_name("releases")
_JSON_TYPES = {dict: "object", list: "array", str: "string", bool: "boolean", type(None): "null"}


@dataclass
class Pins:
    # Each must stay true.
    facts: set[str] = field(default_factory=set)
    # Each name must stay, and may not gain a value: a result's types, or a call's required inputs.
    closed: dict[str, set[str]] = field(default_factory=dict)
    # The least and the most that an input takes. It may only widen.
    ranges: dict[str, list[float | None]] = field(default_factory=dict)

    def close(self, name, values):
        self.closed.setdefault(name, set()).update(values)

    def add_json(self, name, value):
        """Pin the type of a value, and of everything in it."""
        self.close(name, [_JSON_TYPES.get(type(value), "number")])
        if isinstance(value, list):
            for item in value:
                self.add_json(f"{name}[]", item)
        elif isinstance(value, dict):
            for key, item in value.items():
                # Paths, IDs and the ranking's signals are data, though they stand as keys.
                is_data = "/" in key or "." in key or name.endswith(".signals")
                self.add_json(f"{name}.{'*' if is_data else key}", item)

    def breaks(self, later):
        """How `later` fails a program that was written against these pins."""
        found = [f"gone: {fact}" for fact in self.facts - later.facts]
        names = (self.closed.keys() - later.closed.keys()) | (
            self.ranges.keys() - later.ranges.keys()
        )
        found += [f"gone: {name}" for name in names]
        for name in self.closed.keys() & later.closed.keys():
            old, new = self.closed[name], later.closed[name]
            # A field that was only ever seen empty has no known type.
            if old != {"null"} and (new - old or new == {"null"}):
                found.append(f"changed: {name} from {sorted(old)} to {sorted(new)}")
        for name in self.ranges.keys() & later.ranges.keys():
            (low, high), (new_low, new_high) = _ends(self.ranges[name]), _ends(later.ranges[name])
            if new_low > low or new_high < high:
                found.append(f"narrowed: {name} from {self.ranges[name]} to {later.ranges[name]}")
        return sorted(found)

    def save(self, file):
        lines = [[fact] for fact in self.facts]
        lines += [[name, sorted(values)] for name, values in self.closed.items()]
        lines += [[name, *ends] for name, ends in self.ranges.items()]
        file.write_text("".join(sorted(json.dumps(line) + "\n" for line in lines)), "utf-8")

    @classmethod
    def load(cls, file):
        pins = cls()
        for line in file.read_text("utf-8").splitlines():
            match json.loads(line):
                case [fact]:
                    pins.facts.add(fact)
                case [name, values]:
                    pins.close(name, values)
                case [name, low, high]:
                    pins.ranges[name] = [low, high]
        return pins


def _ends(limits):
    low, high = limits
    return -math.inf if low is None else low, math.inf if high is None else high
