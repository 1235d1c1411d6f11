"""Streams the land: keeps the wanted chunks and tiles built, nearest first, and drops the rest."""

import math
from collections import OrderedDict
from collections.abc import Callable, Iterable
from concurrent.futures import Executor, Future
from functools import partial
from itertools import compress, islice, repeat
from typing import Any

import numpy as np

from planetcraft.content.arrays import Light, Longs, States
from planetcraft.content.tiles import Textures
from planetcraft.meshing.chunk import ChunkMesh, mesh_chunk
from planetcraft.meshing.far import FarTile, Node
from planetcraft.planet.lattice import altitude_from_layer, altitude_from_position
from planetcraft.planet.seams import ChunkKey, chunks_around
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.planet.vectors import Vector
from planetcraft.render.quality import QUALITY
from planetcraft.render.terrain_meshes import TerrainMeshes
from planetcraft.scene.overview import SurfaceDiffs, far_tile
from planetcraft.scene.quadtree import (
    Focus,
    Tree,
    chunks_far_below,
    grow_tree,
    leaves_holes,
    parents_first,
    quarters_to_draw,
)
from planetcraft.settings import RenderSettings
from planetcraft.world.reader import ChunkReader

_JOBS_AT_ONCE = 32
# A mesh needs no blocks once it is built. So they are kept only round the chunks that are next to
# be meshed, and the nearest, whose edits must show at once.
_KEPT_COMING, _KEPT_NEAR = 48, 16
# Meshes that have just left the view are kept, in case the player turns back.
_SPARE_MESHES = 128
_STEP_BETWEEN_TREES = 4.0
# A new place is shown once it has chunks for this many blocks, and this share of each tile's range.
NEARBY, _URGENT_TILES = 48.0, 0.1
# A teleport shorter than this, in metres, ends among land that is built already.
_SHORT_HOP = 32.0
# In metres a second. A faster eye leaves land that is far below it to the tiles, until it slows.
_FAST = 15.0


class InlineExecutor(Executor):
    """Runs each job as it is submitted."""

    def submit(self, job: Callable[..., Any], /, *args: Any, **options: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(job(*args, **options))
        return future


class ChunkStreamer:
    def __init__(
        self, chunks: ChunkReader, textures: Textures, meshes: TerrainMeshes, executor: Executor
    ) -> None:
        self.chunks, self.meshes, self._executor = chunks, meshes, executor
        self._textures, self._changes = textures, chunks.subscribe()
        self.diffs = SurfaceDiffs(chunks)
        self._focus: Focus | None = None
        self._tree: Tree | None = None
        self._texels = 0
        self._built: OrderedDict[Node, int] = OrderedDict()  # slots, the longest unwanted first
        self._stale: set[Node] = set()
        self._missing: list[Node] = []
        self._wanted: set[Node] = set()
        self._urgent: list[Node] = []
        self._around: dict[Node, tuple[ChunkKey, ...]] = {}
        self._jobs: dict[Node, Future[Any]] = {}
        self._abandoned: list[Future[Any]] = []
        self._far_below: set[Node] = set()
        self._changed = self._is_fast = False
        self._eye: Vector = (math.inf, 0.0, 0.0)
        self.is_arriving = False
        """From a teleport until the land round it is fit to be seen."""
        self.revision = 0
        """Counts the times that edits have been shown."""

    @property
    def readiness(self) -> float:
        """How much is built of what an arrival waits for, from 0 to 1."""
        return 1 - sum(it not in self._built for it in self._urgent) / max(len(self._urgent), 1)

    @property
    def pending(self) -> int:
        return len(self._missing) + len(self._jobs) + self.chunks.loading + len(self.diffs.unread)

    @property
    def has_holes(self) -> bool:
        assert self._tree
        return leaves_holes(self._tree, self._slots() >= 0)

    def follow(
        self,
        eye: Vector,
        settings: RenderSettings,
        teleported: bool = True,
        seconds: float = math.inf,
    ) -> None:
        """Want the land around an eye that may turn any way, and took so long to come here."""
        self._is_fast = math.dist(self._eye, eye) > _FAST * seconds
        focus, known = self._focus_on(eye, settings), self._focus
        lattice = self.chunks.lattice
        aloft = altitude_from_position(lattice, eye) - altitude_from_layer(lattice, focus.ceiling)
        step = max(_STEP_BETWEEN_TREES, 0.03 * aloft)
        if known is None or known[2:] != focus[2:] or math.dist(known.eye, eye) > step:
            self._want(focus, fixed=False)
            self.is_arriving |= teleported and math.dist(self._eye, eye) > max(_SHORT_HOP, aloft)
            self._publish()
        self._eye = eye

    def work(self, has_time: Callable[[], bool]) -> None:
        """Show every edit, then take in finished jobs and start new ones for as long as allowed."""
        self.show_edits()
        for job in [job for job in self._abandoned if job.done()]:
            self._abandoned.remove(job)
            job.result()  # for its exception, if it has one
        self.chunks.receive(has_time)
        for key in [key for key, job in self._jobs.items() if job.done()]:
            self._accept(self._jobs.pop(key).result())
            if not has_time():
                break
        # Each look makes tiles be built again, so land that keeps changing waits for a lull.
        if self.diffs.unread and not (self._jobs or self.chunks.loading) and has_time():
            self._outdate(self.diffs.read_one())
        elif self.diffs.distant and not (self._jobs or self._missing):
            self._outdate(self.diffs.take_distant())
        self._start_jobs(has_time)
        self._is_fast = False  # or a caller that waits without following would wait for ever
        if self._changed:
            self._publish()

    def complete(self, eye: Vector, settings: RenderSettings, gaze: Vector, cone: float) -> None:
        """Build all that a fixed camera will see, before returning."""
        self.update_diffs()
        self._want(self._focus_on(eye, settings)._replace(gaze=gaze, cone=cone), fixed=True)
        while self.pending or self._changed:
            self.work(lambda: True)

    def use_textures(self, textures: Textures) -> None:
        if textures is not self._textures:
            self._textures = textures
            self._repaint_far_land()

    def update_diffs(self) -> None:
        """Bring the view from above up to date with every edit, now."""
        self.show_edits()
        self._outdate(self.diffs.take_distant())
        while self.diffs.unread:
            self._outdate(self.diffs.read_one())

    def _repaint_far_land(self) -> None:
        self._outdate([node for node in (*self._built, *self._jobs) if node.level > 0])

    def _focus_on(self, eye: Vector, settings: RenderSettings) -> Focus:
        quality = QUALITY[settings.quality]
        if quality.far_texels != self._texels:
            self._texels = quality.far_texels
            self._repaint_far_land()
        ceiling = float(self.chunks.ceiling)
        return Focus(
            self.chunks.lattice, eye, float(settings.view_distance), quality.far_detail, ceiling
        )

    def _want(self, focus: Focus, fixed: bool) -> None:
        tree = self._tree = grow_tree(focus)
        self._focus, self._changed = focus, True
        levels = tree.rows[:, 0]
        buildable = np.ones(len(levels), np.bool_)
        if fixed:
            # No frame is drawn meanwhile, so no tile has to stand in for finer ones.
            buildable &= quarters_to_draw(tree, buildable) != 0
        nearby = NEARBY / focus.view_distance
        priority = parents_first(
            tree, tree.remoteness / np.where(levels == 0, nearby, _URGENT_TILES)
        )
        order = np.argsort(priority, kind="stable")
        order = order[buildable[order]]
        wanted = [tree.nodes[index] for index in order.tolist()]
        self._wanted = set(wanted)
        self._urgent = list(compress(wanted, priority[order] < 1))
        self._missing = [node for node in wanted if node not in self._built or node in self._stale]
        self._far_below = set()
        if self._is_fast:
            bounds = self.meshes.tiles.rows.bounds
            self._far_below = chunks_far_below(focus, tree, self._slots(), bounds)
        self._around = {
            node: self._around.get(node) or chunks_around(focus.lattice, ChunkKey(*node[1:]))
            for node in wanted
            if node.level == 0
        }
        nearest = islice(self._around, _KEPT_NEAR)
        self.chunks.keep_around("view", {ChunkKey(*node[1:]) for node in nearest})
        kept = [node for node in tree.nodes if node in self._built]
        for node in kept:
            self._built.move_to_end(node)
        while len(self._built) > len(kept) + _SPARE_MESHES:
            self._drop(next(iter(self._built)))

    def _drop(self, node: Node) -> None:
        del self._built[node]
        self._stale.discard(node)
        self.meshes.drop(node)

    def _outdate(self, nodes: Iterable[Node]) -> None:
        """Have these built again. Meanwhile old meshes stay up, and jobs in flight count."""
        for node in nodes:
            if (node in self._built or node in self._jobs) and node not in self._stale:
                self._stale.add(node)
                if node in self._wanted:
                    self._missing.insert(0 if node.level == 0 else len(self._missing), node)

    def show_edits(self) -> None:
        changes = self._changes.take()
        self.revision += bool(changes.edited)
        self.diffs.unread -= changes.distant
        self.diffs.unread |= changes.edited
        self.diffs.distant -= changes.edited
        self.diffs.distant |= changes.distant - changes.edited
        # Nobody notices a flow that shows a frame or two late, but their own edit must not wait.
        self._outdate(Node(0, *key) for key in changes.by_updates - changes.by_players)
        for key in changes.by_players:
            node = Node(0, *key)
            # A job in flight has the old blocks, and would undo the edit for a moment.
            if (job := self._jobs.pop(node, None)) and not job.cancel():
                self._abandoned.append(job)
            if node in self._built and node in self._around:
                self.meshes.put(self._mesher(key)())
                self._stale.discard(node)
            else:
                self._outdate([node])

    def _mesher(self, key: ChunkKey) -> Callable[[], ChunkMesh]:
        return partial(_chunk_mesh, self.chunks.terrain, key, *self.chunks.padded(key))

    def _start_jobs(self, has_time: Callable[[], bool]) -> None:
        self._missing = [
            node for node in self._missing if node not in self._built or node in self._stale
        ]
        jobs, chunks, missing = self._jobs, self.chunks, self._missing
        if self.is_arriving:
            missing = [node for node in self._urgent if node not in self._built]
        elif self._is_fast:
            missing = [node for node in missing if node not in self._far_below]
        coming = set(islice((it for it in missing if it.level == 0), _KEPT_COMING))
        chunks.keep_around("meshing", {ChunkKey(*node[1:]) for node in coming})
        for node in missing:
            busy = len(jobs) + chunks.loading
            if busy >= _JOBS_AT_ONCE or (busy and not has_time()):
                break
            if node in jobs:
                continue
            if node.level > 0:
                self._stale.discard(node)
                diffs = self.diffs.within(node)
                jobs[node] = self._executor.submit(
                    far_tile, chunks.terrain, self._textures, node, self._texels, diffs
                )
                continue
            if node not in coming:
                continue
            absent = [key for key in self._around[node] if key not in chunks]
            for key in absent:
                chunks.request(key)
            if all(key in chunks for key in absent):
                self._stale.discard(node)
                jobs[node] = self._executor.submit(self._mesher(ChunkKey(*node[1:])))

    def _accept(self, result: ChunkMesh | FarTile) -> None:
        node = Node(0, *result.key) if isinstance(result, ChunkMesh) else result.node
        self._changed |= node not in self._built
        self._built[node] = self.meshes.put(result)

    def _slots(self) -> Longs:
        """Of the tree's nodes, and -1 for any that is not built."""
        assert self._tree
        nodes = self._tree.nodes
        return np.fromiter(map(self._built.get, nodes, repeat(-1)), np.int64, len(nodes))

    def _publish(self) -> None:
        assert self._tree
        slots, is_chunk = self._slots(), self._tree.rows[:, 0] == 0
        quarters = quarters_to_draw(self._tree, slots >= 0)
        chunks, tiles = (quarters != 0) & is_chunk, (quarters != 0) & ~is_chunk
        self.meshes.show(slots[chunks], slots[tiles], quarters[tiles])
        self._changed, self.is_arriving = False, self.is_arriving and self.readiness < 1


def _chunk_mesh(terrain: Terrain, key: ChunkKey, states: States, light: Light) -> ChunkMesh:
    """A job for any thread."""
    dryness = terrain.dryness.of_chunk(key)
    return mesh_chunk(terrain.blocks, key, states, light)._replace(dryness=dryness)
