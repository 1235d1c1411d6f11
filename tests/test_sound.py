import threading
from itertools import product
from typing import get_args

import miniaudio
import numpy as np
import pytest
from msgspec import structs
from scenes import BLOCKS, REGISTRY, above, everywhere, fill, heartland, make, plain

from planetcraft import Cell, Controls
from planetcraft.audio.cues import cues_of
from planetcraft.audio.mixer import Mixer
from planetcraft.audio.soundscape import Soundscape
from planetcraft.content.sounds import FULL_SCALE, RATE, read_sounds
from planetcraft.desktop.audio_device import AudioDevice
from planetcraft.game.events import AnimalCall, BlockEvent, SurvivalAction, SurvivalEvent
from planetcraft.game.survivor import Ride
from planetcraft.planet.sun import prime_hour
from scripts.sounds.__main__ import synthesised
from scripts.sounds.ambience import LOOPS

SOUNDS = read_sounds(REGISTRY.folder)


def share_above(samples, hertz):
    power = np.abs(np.fft.rfft(samples)) ** 2
    return power[np.fft.rfftfreq(len(samples), 1 / RATE) > hertz].sum() / power.sum()


def loudness(samples):
    return np.sqrt(np.mean(np.square(samples), axis=0))


def listening(world, cell, hour=12):
    mixer = Mixer(SOUNDS)
    scape, player = Soundscape(world._chunks, mixer), world.spawn(cell)
    scape.listen(player._player.gaze(), prime_hour(world._lattice, player.eye, hour), 0)
    return scape, mixer, player


def test_the_files_are_what_the_script_synthesises():
    made = synthesised()
    assert len(made) == sum(map(len, SOUNDS.values()))
    for file, samples in made.items():
        name, take, _ = file.split(".")
        assert np.abs(SOUNDS[name][int(take) - 1] / FULL_SCALE - samples).max() < 1e-3, file


@pytest.mark.parametrize("name", sorted(SOUNDS))
def test_no_sound_clips_clicks_or_hisses(name):
    for take in SOUNDS[name]:
        samples = take / FULL_SCALE
        assert 0.1 < np.abs(samples).max() < 0.75
        assert abs(samples.mean()) < 0.002
        assert share_above(samples, 5000) < 0.003
        if name in LOOPS:
            assert abs(samples[0] - samples[-1]) <= np.percentile(np.abs(np.diff(samples)), 99.9)
        else:
            assert max(abs(samples[0]), abs(samples[-1])) < 1e-3


def test_every_block_biome_and_animal_has_its_sound():
    wanted = {f"{way}_{block.sound}" for block in BLOCKS.entries for way in ("step", "break")}
    wanted |= {biome.ambience for biome in REGISTRY.recipe("default").biomes}
    wanted |= {name for name, animal in REGISTRY.animals.items() if animal.calls_every}
    assert wanted <= set(SOUNDS)


def test_every_survival_event_has_its_sound():
    monsters = [name for name, it in REGISTRY.entities.items() if it.is_monster]
    assert set(monsters) <= set(SOUNDS)
    for action, kind in product(get_args(SurvivalAction), monsters):
        cues = cues_of(SurvivalEvent(action, 1, "planet", (0, 0, 0), kind), BLOCKS)
        assert cues
        assert {it.name for it in cues} <= set(SOUNDS), action


def test_a_goal_chimes_for_its_own_player_alone_wherever_they_are():
    scape, mixer, _ = listening(*plain("edge"))
    mixer.loops = {}
    scape.react(SurvivalEvent("goal", 2, "planet", (0, 0, 0)), listener=1)
    assert not mixer.mix(2000).any()
    scape.react(SurvivalEvent("goal", 1, "planet", (0, 0, 0)), listener=1)
    assert loudness(mixer.mix(2000)).min() > 0.01


@pytest.mark.parametrize(("layer", "is_muffled"), [(128, False), (300, True)])
def test_a_rocket_roars_by_its_thrust_and_is_muffled_in_space(layer, is_muffled):
    scape, mixer, pilot = listening(*plain("corner"))
    player = pilot._player
    player.place(player.body, structs.replace(player.pose, layer=layer))
    player.ride = Ride("moon", pilot.up, pilot.up, pilot.up, thrust=0.6)
    scape.listen(player.gaze(), 12, 1, players=[player])
    assert (mixer.loops["roar"], mixer.muffled) == (0.6, is_muffled)
    scape.listen(player.gaze(), 12, 1, paused=True, players=[player])
    assert not mixer.loops


def test_the_mix_is_the_same_however_it_is_cut_up():
    mixes = []
    for frames in (4410, 441, 63):
        mixer = Mixer(SOUNDS)
        mixer.play(SOUNDS["sheep"][0], 0.8, 0.3, speed=1.07)
        mixer.loops = {"surf": 0.5}
        mixes.append(np.concatenate([mixer.mix(frames) for _ in range(22050 // frames)]))
    assert np.abs(np.diff(mixes, axis=0)).max() < 1e-5
    assert loudness(mixes[0]).min() > 0.02


def test_a_pile_of_sounds_does_not_clip():
    mixer = Mixer(SOUNDS)
    for _ in range(200):
        mixer.play(SOUNDS["break_stone"][0], 0.3, 0)
    assert 0.9 < np.abs(mixer.mix(4000)).max() < 1


@everywhere
def test_a_sound_is_panned_and_faded_by_where_it_is(site):
    world, cell = plain(site)
    heard = {}
    for aside in (4, -4, 16, 40):
        scape, mixer, player = listening(world, cell)
        mixer.loops, right = {}, np.cross(player.forward, player.up)
        scape.react(AnimalCall("sheep", "planet", tuple(player.eye + 1.04 * aside * right)))
        heard[aside] = loudness(mixer.mix(RATE))
    assert heard[4][1] > 3 * heard[4][0]
    assert heard[-4] == pytest.approx(heard[4][::-1], rel=1e-3)
    assert 0 < heard[16][1] < 0.7 * heard[4][1]
    assert not heard[40].any()


def test_sounds_are_muffled_under_water():
    shares = []
    for block in ("air", "water"):
        world, cell = plain("corner", 120)
        fill(world, cell, 1, 8, block)
        scape, mixer, player = listening(world, cell)
        mixer.loops = {}
        mixer.mix(RATE // 4)
        scape.react(BlockEvent("break", 1, "planet", player.eye, BLOCKS.id_of("glass")))
        shares.append(share_above(mixer.mix(RATE)[:, 0], 1500))
    assert shares[1] < 0.02 * shares[0]


@everywhere
def test_footsteps_are_of_what_is_underfoot(site):
    world, cell = plain(site)
    fill(world, above(cell, -1), 4, 1, "planks")
    world.spawn(cell).controls = Controls(forward=1)
    events = world._game.subscribe()
    world.step(4)
    steps = [world._chunks.blocks.entries[it.state].sound for it in events.take()]
    assert (steps[0], steps[-1], len(steps)) == ("wood", "grass", 9)


def test_the_ambience_follows_the_biome_the_hour_caves_and_altitude():
    world = make(512, "default", 1)

    def loudest(cell, hour=12):
        loops = listening(world, cell, hour)[1].loops
        return max(loops, key=loops.get, default=None)

    def over(biome):
        face, i, j = heartland(world._chunks.terrain, biome, 4)
        top = world._chunks.surface(face, 16 * i + 32, 16 * j + 32)
        return top._replace(layer=max(top.layer + 1, 129))

    assert [loudest(over(name)) for name in ("forest", "ocean", "city")] == [
        "birds",
        "surf",
        "town",
    ]
    assert loudest(over("forest"), hour=0) == "crickets"
    assert [loudest(Cell(0, 0, 0, layer)) for layer in (60, 220, 600)] == ["cave", "wind", None]


def test_a_device_takes_samples_from_the_mixer(monkeypatch):
    asked, mix = threading.Event(), Mixer.mix
    monkeypatch.setattr(Mixer, "mix", lambda self, frames: asked.set() or mix(self, frames))
    speaker = AudioDevice(Mixer(SOUNDS), [miniaudio.Backend.NULL])
    assert asked.wait(30)
    speaker.close()


def test_with_no_device_there_is_one_quiet_notice(capfd):
    # No machine has both this backend and a system that the tests run on.
    speaker = AudioDevice(Mixer(SOUNDS), [miniaudio.Backend.WEBAUDIO])
    speaker.mixer.play(SOUNDS["sheep"][0], 1, 0)
    speaker.close()
    assert capfd.readouterr().err.splitlines() == [
        "planetcraft: no sound device was found, so the game is silent"
    ]
