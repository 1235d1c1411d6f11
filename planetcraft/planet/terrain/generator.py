"""Runs a recipe's stages. A result depends on the seed and the place alone."""

import math
from functools import cache, partial

import numpy as np

from planetcraft.content.arrays import Bytes, Floats, Longs, Pixels, States
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.blocks.tables import AIR
from planetcraft.content.recipe import Recipe
from planetcraft.limits import DEFAULT_SIZE
from planetcraft.planet.lattice import CHUNK, LAYERS, SEA_LEVEL, Lattice, ground_from_grid
from planetcraft.planet.noise import spline
from planetcraft.planet.seams import ChunkKey
from planetcraft.planet.terrain import ground
from planetcraft.planet.terrain.averages import (
    BLUR,
    BORDER,
    FarView,
    Paints,
    average,
    first_variant,
    variant_offsets,
)
from planetcraft.planet.terrain.biomes import highest_rise
from planetcraft.planet.terrain.city.streets import CityBuilder
from planetcraft.planet.terrain.craters import highest_rim
from planetcraft.planet.terrain.dryness import DrynessMap
from planetcraft.planet.terrain.elevations import NO_ELEVATIONS, Elevations
from planetcraft.planet.terrain.fields import NoiseFactory, knots
from planetcraft.planet.terrain.formations import highest_formation
from planetcraft.planet.terrain.ground import Patch, Survey
from planetcraft.planet.terrain.relief import highest_peak
from planetcraft.planet.terrain.rivers import RiverMap, find_coast
from planetcraft.planet.terrain.sites.builder import SiteBuilder, highest_site
from planetcraft.planet.terrain.sites.placement import SiteMap
from planetcraft.planet.terrain.underground.caves import carve_caves, fit_caves
from planetcraft.planet.terrain.underground.core import fit_core, hollow_core
from planetcraft.planet.terrain.underground.ores import fit_ores, lay_ores
from planetcraft.planet.terrain.underground.styles import CaveAir, air_at, dress_caves, fit_styles
from planetcraft.planet.terrain.valleys import NO_REACHES
from planetcraft.planet.terrain.vegetation import trees
from planetcraft.planet.terrain.vegetation.plants import sow_plants
from planetcraft.planet.terrain.vegetation.rules import fit_rules
from planetcraft.planet.terrain.vegetation.species import REACH, grow_templates
from planetcraft.planet.terrain.vegetation.trees import TopView, TreeRules
from planetcraft.planet.vectors import Vector

# Samples farther apart than these would miss a river, or a single tree.
_COARSEST_WITH_RIVERS, _COARSEST_WITH_TREES = 8, 2
_COARSEST_WITH_CROWNS = 4
# From the middle of a square to its corner, over its side, where columns are widest.
_HALF_DIAGONAL = 0.87
_TREE_MARGIN = REACH + trees.GRID


class Terrain:
    """One seed of one recipe on one lattice. Safe to use from many threads."""

    def __init__(
        self,
        lattice: Lattice,
        recipe: Recipe,
        blocks: Blocks,
        seed: int,
        elevations: Elevations = NO_ELEVATIONS,
    ) -> None:
        self.lattice, self.recipe, self.blocks, self.seed = lattice, recipe, blocks, seed
        self.elevations, noises = elevations, NoiseFactory(seed, DEFAULT_SIZE, 1.0)
        if relief := recipe.relief:
            size = lattice.size or relief.flat_size
            noises = NoiseFactory(seed, size, spline(knots(relief.scale_by_size), size), elevations)
        self._ground = ground_model = ground.fit_ground(lattice, recipe, blocks, noises)
        self.has_sea = ground_model.materials.water != AIR
        self.sites = SiteMap(ground_model, recipe, noises)
        self.dryness = DrynessMap(ground_model, recipe.dryness, noises)
        self.builder = SiteBuilder(self.sites, blocks)
        self.rivers = recipe.rivers and RiverMap(
            ground_model, recipe.rivers, noises, self.sites.keeps_rivers_from
        )
        self._core = recipe.core and fit_core(recipe.core, blocks, noises)
        self._styles = fit_styles(recipe.cave_styles, ground_model.materials.rock, blocks, noises)
        self._glows = np.array([biome.glow for biome in recipe.biomes], np.uint8)
        self._offsets = cache(partial(variant_offsets, ground_model.noises))
        self._caves, self._ores = (
            fit_caves(recipe.caves, blocks, noises),
            fit_ores(recipe.ores, blocks),
        )
        self._city = recipe.city and CityBuilder(
            lattice, recipe, recipe.city, blocks, noises, self._probe, self._biomes
        )
        self._levelled = np.array([biome.level is not None for biome in recipe.biomes])

        patches = recipe.climate.patch_wavelength if recipe.climate else 1.0
        rules = partial(fit_rules, blocks=blocks, noises=noises, patch_wavelength=patches)
        self._plants = rules([biome.plants for biome in recipe.biomes], blocks.id_of)
        tree_rules = rules([biome.trees for biome in recipe.biomes], list(recipe.species).index)
        templates = grow_templates(list(recipe.species.values()), blocks)
        tree_seed, water = noises.seed_for("trees"), ground_model.materials.water
        self._tree_rules = TreeRules(
            lattice,
            tree_rules,
            templates,
            self._caves,
            tree_seed,
            water,
            0 if recipe.trees_at_corners else REACH,
        )
        self._ore_seed, self._plant_seed = noises.seed_for("ores"), noises.seed_for("plants")
        self.cloud_seed, self.animal_seed = noises.seed_for("clouds"), noises.seed_for("animals")

        rise = (highest_rise(recipe.biomes) + highest_rim(ground_model.craters)) * noises.scale
        tallest = max(
            int(templates.extents[:, 1].max(initial=0)), self._city.tallest if self._city else 0
        )
        # Nothing tall grows or is built on the highest peaks.
        peak = (
            max(highest_peak(ground_model.forms), 0.5 * highest_peak(ground_model.forms) + tallest)
            + rise
        )
        peak = max(
            peak,
            highest_formation(recipe.formations) * noises.scale + tallest,
            *(highest_site(it, noises.scale) for it in recipe.sites),
        )
        self.ceiling = min(SEA_LEVEL + math.ceil(peak), LAYERS)
        """No generated block lies in this layer or above."""

    def survey(self, patch: Patch) -> Survey:
        """The bare ground, as [i, j] arrays."""
        return self._survey(patch, ground.columns_of(self.lattice, patch)).shaped(patch.count)

    def spot_checks(self, patch: Patch) -> Survey:
        """One whole column of each sample, where `survey` smooths the land. It has no rivers."""
        columns, pads = ground.columns_of(self.lattice, patch), self.sites.near(patch)[1]
        return ground.survey_columns(self._ground, columns, pads=pads).shaped(patch.count)

    def biome(self, face: int, i: int, j: int) -> int:
        return int(self.spot_checks(Patch(face, i, j, 1, 1)).biome[0, 0])

    def cave_air(self, ground: Vector, layer: float) -> CaveAir | None:
        return air_at(self.recipe.cave_styles, self._styles, ground, layer)

    def far_view(self, patch: Patch, colors: Pixels) -> FarView:
        """The view from above, given the colour of each state's top. It generates no chunk."""
        if patch.step <= _COARSEST_WITH_CROWNS:
            top_view = self.top_view(patch)
            return FarView(*top_view, colors[top_view.top])
        step, materials = patch.step, self._ground.materials
        bordered = Patch(
            patch.face,
            patch.i - BORDER * step,
            patch.j - BORDER * step,
            step,
            patch.count + 2 * BORDER,
        )
        variants = self._survey(
            bordered, ground.columns_of(self.lattice, bordered), self._offsets(step)
        )
        paints = Paints(colors, self._glows, materials.ice, self.has_sea)
        view = average(self._tree_rules, paints, patch, variants)
        bare, top_view = view.top.copy(), TopView(*view[:-1])
        self._raise_buildings(patch, first_variant(variants, patch), top_view)
        built = view.top != bare
        view.color[built] = colors[view.top[built]]
        return view

    def top_view(self, patch: Patch) -> TopView:
        """One column of each sample, with trees, buildings and ice."""
        if patch.step <= _COARSEST_WITH_TREES:
            land, grown = self._land_and_trees(patch, patch)
        else:
            land, grown = self.survey(patch), None
        deck = np.zeros((2, patch.count, patch.count), np.int32)
        top_view = TopView(land.height.copy(), land.top.copy(), self._glows[land.biome], deck)
        if grown is None:
            trees.guess_crowns(self._tree_rules, patch, land, top_view)
        else:
            trees.raise_crowns(self._tree_rules, grown, patch, top_view)
        iced = land.frozen & (top_view.height < SEA_LEVEL)
        top_view.height[iced], top_view.top[iced] = SEA_LEVEL, self._ground.materials.ice
        self._raise_buildings(patch, land, top_view)
        return top_view

    def _raise_buildings(self, patch: Patch, land: Survey, top_view: TopView) -> None:
        if self._city and self._city.biome in land.biome:
            self._city.raise_roofs(patch, land, top_view)
        self.builder.raise_tops(self.sites.near(patch)[0], patch, top_view)
        np.maximum(top_view.glow, self.blocks.table.light[top_view.top], out=top_view.glow)

    def generate(self, key: ChunkKey) -> States:
        """Return a chunk's blocks as [i, j, layer]."""
        i, j, materials = key.i * CHUNK, key.j * CHUNK, self._ground.materials
        bordered = Patch(key.face, i - 1, j - 1, 1, CHUNK + 2)
        land, grown = self._land_and_trees(bordered, Patch(key.face, i, j, 1, CHUNK))
        blocks, near_tree = (
            np.zeros((CHUNK, CHUNK, LAYERS), np.uint16),
            np.zeros((CHUNK, CHUNK), np.bool_),
        )
        ground.fill_chunk(materials, land, blocks)
        lay_ores(self._ores, materials.rock, self._ore_seed, key, blocks)
        if self.recipe.caves:
            sealed = self._levelled[land.biome] | land.taken
            carve_caves(self.lattice, self._caves, key, land.floor, sealed, blocks)
        if self._core:
            hollow_core(self.lattice, self._core, materials.rock, key, blocks)
        if self.recipe.cave_styles:
            dress_caves(self.lattice, self._styles, key, land.floor, blocks)
        if len(grown):
            trees.plant_trees(self._tree_rules, grown, key, blocks, near_tree)
        if self._city and self._city.biome in land.biome:
            self._city.build(key, blocks)
        self.builder.build(
            self.sites.near(bordered, _TREE_MARGIN)[0], key, land.height[1:-1, 1:-1], blocks
        )
        liquids = self.blocks.table.liquid
        sow_plants(
            self.lattice, self._plants, liquids, self._plant_seed, key, land, near_tree, blocks
        )
        return blocks

    def compile_rare_stages(self) -> None:
        """Run the kernels that only some places need."""
        key, columns = ChunkKey(0, 0, 0), np.zeros((1, 3), np.int64)
        somewhere = ground_from_grid(self.lattice, 0, 0.0, 0.0)
        ground.height_for_rivers(self._ground, ground.new_scratch(self._ground), somewhere)
        find_coast(self._ground, ground.new_scratch(self._ground), somewhere, 1.0)
        self.cave_air(somewhere, SEA_LEVEL / 2)
        no_trees, near_tree = np.zeros((0, 6), np.int64), np.zeros((CHUNK, CHUNK), np.bool_)
        trees.plant_trees(self._tree_rules, no_trees, key, self.generate(key), near_tree)
        if self._city:
            self._city.pave(columns, self._probe(columns))

    def _land_and_trees(self, patch: Patch, wooded: Patch) -> tuple[Survey, Longs]:
        """Survey `patch`, and with it the roots of every tree that could reach `wooded`."""
        roots = trees.candidates(self._tree_rules, *wooded[:3], wooded.step * wooded.count)
        both = self._survey(patch, np.concatenate([ground.columns_of(self.lattice, patch), roots]))
        under_roots = Survey._make(values[patch.count**2 :] for values in both)
        return both.shaped(patch.count), trees.choose_trees(self._tree_rules, roots, under_roots)

    def _biomes(self, columns: Longs) -> Bytes:
        """No river changes a biome, so none need be drawn."""
        return ground.survey_columns(self._ground, columns).biome

    def _probe(self, columns: Longs) -> Survey:
        """Survey a few columns, all within a chunk's width of the first."""
        face, i, j = columns[0].tolist()
        return self._survey(Patch(face, i - CHUNK, j - CHUNK, 1, 2 * CHUNK), columns)

    def _survey(self, around: Patch, columns: Longs, offsets: Floats | None = None) -> Survey:
        reaches, span = NO_REACHES, around.step * around.count
        if self.rivers and around.step <= _COARSEST_WITH_RIVERS:
            middle = ground_from_grid(
                self.lattice, around.face, around.i + span / 2, around.j + span / 2
            )
            reaches = self.rivers.near(middle, _HALF_DIAGONAL * (span + 4 * REACH))
        step = around.step if offsets is None else BLUR * around.step
        pads = self.sites.near(around, _TREE_MARGIN)[1]
        survey = ground.survey_columns(self._ground, columns, step, reaches, pads, offsets)
        if self._city and self._city.biome in survey.biome:
            self._city.pave(np.repeat(columns, len(survey.top) // len(columns), axis=0), survey)
        return survey
