"""MagicaVoxel's `.vox`: models of coloured voxels, placed by a graph of transforms."""

import struct
from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Bytes, Longs
from planetcraft.content.foreign.mappings import BlockMappings
from planetcraft.content.foreign.states import parse_state
from planetcraft.files import read_limited
from planetcraft.formats.model import LARGEST_FILE, FormatError, Model, checked_extent, translated
from planetcraft.limits import MOST_CELLS

_MOST_FIELDS, _MOST_VISITS, _DEEPEST = 2_000_000, 50_000, 64
_FARTHEST = 2**20
_MATERIALS = {b"_glass": "glass", b"_emit": "lamp"}
_OLD_MATERIALS = {2: "glass", 3: "lamp"}
Attributes = dict[bytes, bytes]


class _Shape(NamedTuple):
    size: Longs
    voxels: Bytes  # rows of (x, y, z, colour)


class _Node(NamedTuple):
    children: tuple[int, ...] = ()
    shape: int | None = None
    hidden: bool = False
    layer: int = -1
    rotation: Longs = np.eye(3, dtype=np.int64)
    offset: Longs = np.zeros(3, np.int64)


class _Instance(NamedTuple):
    shape: _Shape
    rotation: Longs
    offset: Longs

    def placed(self, cells: Longs | Bytes) -> Longs:
        """A shape turns about the corner of the cell at its middle, rounded down."""
        doubled = 2 * (cells - self.shape.size // 2) + 1
        return doubled @ self.rotation.T // 2 + self.offset


class _Cursor:
    def __init__(self, data: bytes) -> None:
        self._data, self._fields = memoryview(data), 0
        self.at, self.end = 0, len(data)

    def take(self, count: int) -> memoryview:
        self.at, self._fields = self.at + count, self._fields + 1
        if count < 0 or self.at > self.end:
            raise FormatError("it is cut short, or damaged")
        if self._fields > _MOST_FIELDS:
            raise FormatError(f"it has more than the limit of {_MOST_FIELDS:,} fields")
        return self._data[self.at - count : self.at]

    def number(self) -> int:
        return struct.unpack("<i", self.take(4))[0]

    def attributes(self) -> Attributes:
        return {self._text(): self._text() for _ in range(self.number())}

    def _text(self) -> bytes:
        return bytes(self.take(self.number()))


class _Scene:
    def __init__(self, data: bytes) -> None:
        self.shapes: list[_Shape] = []
        self.nodes: dict[int, _Node] = {}
        self.colors, self.materials = _default_palette(), dict[int, str]()
        self._hidden_layers, self._size = set[int](), np.zeros(3, np.int64)
        if data[:4] != b"VOX " or data[8:12] != b"MAIN":
            raise FormatError("it is not a MagicaVoxel file")
        cursor = _Cursor(data)
        if (version := struct.unpack("<4xi4x", cursor.take(12))[0]) not in (150, 200):
            raise FormatError(f"it is of version {version}; 150 and 200 can be read")
        own, children = cursor.number(), cursor.number()
        cursor.take(own)
        if (end := cursor.at + children) > len(data):
            raise FormatError("it is cut short")
        while cursor.at < end:
            name, length, _ = bytes(cursor.take(4)), cursor.number(), cursor.number()
            cursor.take(length)
            cursor.at, cursor.end = cursor.at - length, cursor.at
            self._read_chunk(name, cursor)
            cursor.at, cursor.end = cursor.end, end

    def instances(self) -> list[_Instance]:
        """Without a graph, several shapes are the frames of an animation."""
        start = _Node()
        if not self.nodes:
            return [_Instance(shape, start.rotation, start.offset) for shape in self.shapes[:1]]
        visits = list(islice(self._visit(0, start.rotation, start.offset, 0), _MOST_VISITS + 1))
        if len(visits) > _MOST_VISITS:
            raise FormatError(f"its scene has more than the limit of {_MOST_VISITS:,} nodes")
        return [instance for instance in visits if instance]

    def _visit(
        self, number: int, rotation: Longs, offset: Longs, depth: int
    ) -> Iterator[_Instance | None]:
        if depth > _DEEPEST:
            raise FormatError(f"its scene is nested more than {_DEEPEST} deep")
        node = self.nodes.get(number)
        if node is None or (node.shape is not None and not 0 <= node.shape < len(self.shapes)):
            raise FormatError("its scene names a part that it lacks")
        rotation, offset = rotation @ node.rotation, offset + rotation @ node.offset
        yield None if node.shape is None else _Instance(self.shapes[node.shape], rotation, offset)
        if not node.hidden and node.layer not in self._hidden_layers:
            for child in node.children:
                yield from self._visit(child, rotation, offset, depth + 1)

    def _read_chunk(self, name: bytes, cursor: _Cursor) -> None:
        if name == b"SIZE":
            self._size = np.array([cursor.number() for _ in range(3)])
        elif name == b"XYZI":
            voxels = np.frombuffer(cursor.take(4 * cursor.number()), np.uint8).reshape(-1, 4)
            if (voxels[:, :3].max(axis=0, initial=0) >= self._size).any():
                raise FormatError("it has a voxel outside its model")
            self.shapes.append(_Shape(self._size, voxels))
        elif name == b"RGBA":
            # Colour 0 is empty, and is not stored. Some tools store only those that they use.
            count = min((cursor.end - cursor.at) // 4, 255)
            self.colors[1 : count + 1] = np.frombuffer(cursor.take(4 * count), np.uint8).reshape(
                -1, 4
            )[:, :3]
        elif name == b"MATT":
            number = cursor.number()
            self.materials[number] = _OLD_MATERIALS.get(cursor.number(), "")
        elif name in (b"MATL", b"LAYR", b"nTRN", b"nGRP", b"nSHP"):
            number, attributes = cursor.number(), cursor.attributes()
            hidden = attributes.get(b"_hidden") == b"1"
            if name == b"MATL":
                self.materials[number] = _MATERIALS.get(attributes.get(b"_type", b""), "")
            elif name == b"LAYR":
                self._hidden_layers.update([number] * hidden)
            else:
                self.nodes[number] = _read_node(name, cursor)._replace(hidden=hidden)


def read_vox(path: Path, mappings: BlockMappings) -> Model:
    scene = _Scene(read_limited(path, LARGEST_FILE))
    if not (instances := scene.instances()):
        raise FormatError("it has no model that is not hidden")
    if sum(len(it.shape.voxels) for it in instances) > MOST_CELLS:
        raise FormatError(f"it has more than the limit of {MOST_CELLS:,} voxels")
    corners = np.concatenate([it.placed(np.outer((0, 1), it.shape.size - 1)) for it in instances])
    low = corners.min(axis=0)
    colors = np.zeros(checked_extent(corners.max(axis=0) - low + 1), np.uint8)
    for instance in instances:
        voxels = instance.shape.voxels
        for part in np.array_split(voxels, len(voxels) // 2**20 + 1):
            colors[tuple((instance.placed(part[:, :3]) - low).T)] = part[:, 3]
    palette = mappings.match_colors(scene.colors, scene.materials)
    # The editor's workspace is often far taller than what was made in it.
    height = np.flatnonzero(colors.any(axis=(0, 1))).max(initial=0) + 1
    return translated(colors[..., :height], [mappings.match(parse_state("air")), *palette[1:]])


def _read_node(name: bytes, cursor: _Cursor) -> _Node:
    if name == b"nGRP":
        return _Node(tuple(cursor.number() for _ in range(cursor.number())))
    if name == b"nSHP":
        shapes = [(cursor.number(), cursor.attributes()) for _ in range(cursor.number())]
        return _Node(shape=min(shapes, key=lambda it: _frame(it[1]), default=(None,))[0])
    child, _, layer, count = (cursor.number() for _ in range(4))
    frame = min((cursor.attributes() for _ in range(count)), key=_frame, default={})
    (bits,), offset = _numbers(frame, b"_r", [4]), _numbers(frame, b"_t", [0, 0, 0])
    # The column of the 1 in each of the first two rows, then the three rows' signs.
    columns = [bits & 3, bits >> 2 & 3]
    if columns[0] == columns[1] or 3 in columns:
        raise FormatError("it has a transform that is not a rotation")
    rotation = np.eye(3, dtype=np.int64)[[*columns, 3 - sum(columns)]]
    rotation *= [[-1 if bits >> bit & 1 else 1] for bit in (4, 5, 6)]
    return _Node((child,), layer=layer, rotation=rotation, offset=np.array(offset))


def _frame(attributes: Attributes) -> int:
    return _numbers(attributes, b"_f", [0])[0]


def _numbers(attributes: Attributes, key: bytes, default: list[int]) -> list[int]:
    try:
        numbers = [int(word) for word in attributes[key].split()] if key in attributes else default
    except ValueError:
        numbers = []
    if len(numbers) != len(default) or max(map(abs, numbers)) > _FARTHEST:
        raise FormatError(f"it has a transform whose {key.decode()} makes no sense")
    return numbers


def _default_palette() -> Bytes:
    """Nothing; a cube of colours, less its black; then ramps of red, green, blue and grey."""
    cube = list(product(range(255, -1, -51), repeat=3))[:-1]
    ramp = [17 * step for step in range(14, 0, -1) if step % 3]
    ramps = [np.multiply(hue, level) for hue in (*np.eye(3), (1, 1, 1)) for level in ramp]
    return np.array([(0, 0, 0), *cube, *ramps], np.uint8)
