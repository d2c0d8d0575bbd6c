"""Reading the YAML files that people write: tracer sets and the config."""

import re
from pathlib import Path
from typing import Any, ClassVar

import yaml

from superspecies.errors import InputError

MAX_BYTES = 256_000
MAX_VALUES = 100_000  # with aliases written out


class _Loader(yaml.SafeLoader):
    """YAML 1.1 without its traps: 1e-3 is a number, 010 is ten; NO, 12:30 and dates are text."""

    yaml_implicit_resolvers: ClassVar[dict] = {}  # type: ignore[misc]

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        seen = set()
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise yaml.MarkedYAMLError(None, None, "a key must be a name", key.start_mark)
            if key.value in seen:
                problem = f"the key {key.value!r} is given twice"
                raise yaml.MarkedYAMLError(None, None, problem, key.start_mark)
            seen.add(key.value)
        return node


for _tag, _pattern in {
    "null": r"~|null|Null|NULL|",
    "bool": r"(?!NO$)(?i:true|false|yes|no|on|off)",
    "int": r"[-+]?[0-9]+(_[0-9]{3})*",
    "float": r"[-+]?([0-9]+(_[0-9]{3})*(\.[0-9]*)?|\.[0-9]+)([eEdD][-+]?[0-9]+)?",
    "merge": r"<<",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"({_pattern})$"), None)
_Loader.add_constructor("tag:yaml.org,2002:int", lambda _, node: int(node.value))
_Loader.add_constructor(
    "tag:yaml.org,2002:float", lambda _, node: float(node.value.lower().replace("d", "e"))
)


def _is_too_large(root: yaml.Node) -> bool:
    pending, count = [root], 0
    while pending and count + len(pending) <= MAX_VALUES:
        node = pending.pop()
        count += 1
        if isinstance(node, yaml.MappingNode):
            pending += [value for _, value in node.value]
        elif isinstance(node, yaml.SequenceNode):
            pending += node.value
    return bool(pending)


def read_scalar(text: str) -> Any:
    """The number, truth value or null that this text would be in a YAML file, or else the text."""
    loader, bare = _Loader(""), text.strip()
    tag = loader.resolve(yaml.ScalarNode, bare, (True, False))
    if tag.endswith((":str", ":merge")):
        return text
    return loader.construct_object(yaml.ScalarNode(tag, bare))


def read_yaml(path: str | Path) -> dict:
    """The mapping in a YAML file; an empty file gives an empty one. Dates stay text."""
    try:
        with Path(path).open("rb") as stream:
            content = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if len(content) > MAX_BYTES:
        raise InputError(f"{path}: larger than the {MAX_BYTES // 1000} kB allowed for a YAML file")
    try:
        loader = _Loader(content)
        root = loader.get_single_node()
        if root is None:
            return {}
        if _is_too_large(root):
            raise ValueError(f"more than {MAX_VALUES:,} values once aliases are written out")
        document = loader.construct_document(root)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        hint = "; use spaces, not tabs" if r"'\t'" in str(error.problem) else ""
        hint += "; the file has non-breaking spaces" if "\N{NBSP}".encode() in content else ""
        raise InputError(f"{path}{line}: {error.problem}{hint}") from error
    except yaml.YAMLError as error:
        raise InputError(f"{path}: not YAML text; save it as UTF-8") from error
    except RecursionError as error:
        raise InputError(f"{path}: nested too deeply") from error
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error
    if not isinstance(document, dict):
        raise InputError(f"{path}: expected lines of the form 'key: value'")
    return document
