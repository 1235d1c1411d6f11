"""The commands of a shared world: chat, areas, and what an owner can do about a nuisance."""

from msgspec.structs import replace

from planetcraft.errors import PlanetcraftError
from planetcraft.game import aim
from planetcraft.game import commands as c
from planetcraft.game.community import rollback
from planetcraft.game.community.areas import Area
from planetcraft.game.constants import LOCAL_PLAYER
from planetcraft.game.editing.builder import Builder, Job
from planetcraft.game.events import ChatLine, HostEvent
from planetcraft.game.game import Game
from planetcraft.game.players.player import Player
from planetcraft.game.players.start import world_start
from planetcraft.limits import AREA_RADII, AREAS_A_BUILDER, LONGEST_CHAT, MOST_AREAS
from planetcraft.names import folded, plain_text
from planetcraft.planet.places import describe_place

SERVER = "Server"
"""The name under which its console speaks."""
_MOST_TRUSTED = 32


def share(game: Game, world_id: str, alias: str) -> None:
    if game.members.find(alias):
        raise PlanetcraftError(f"a friend has already joined this world as {alias!r}")
    game.edit_log.is_on, game.members.world_id = True, game.members.world_id or world_id
    for player in game.players.values():
        player.alias = alias if player.name == LOCAL_PLAYER else ""


def carry_out(game: Game, sender: Builder, command: c.SocialCommand) -> str | Job:
    if isinstance(command, c.ModerationCommand):
        return _moderate(game, sender, command)
    if isinstance(command, c.Say):
        name = sender.shown_name if isinstance(sender, Player) else SERVER
        if text := plain_text(command.text[:LONGEST_CHAT]):
            game.events.emit(ChatLine(name, text))
        return ""
    if isinstance(command, c.ListPlayers):
        return "\n".join(map(_describe, game.players.values())) or "Nobody is playing"
    if not isinstance(sender, Player):
        raise PlanetcraftError("only a player can do that")
    if isinstance(command, c.Who):
        cell = aim.corner(sender, command.progress)
        return Job("Looking", rollback.who(game, sender.body, cell))
    if isinstance(command, c.Protect):
        return _protect(game, sender, command.radius)
    return _change_area(game, sender, command)


def _describe(player: Player) -> str:
    place = describe_place(player.body.lattice, player.collider.ground)
    return f"{player.shown_name}: {player.role}, at {place} on the {player.body.name}"


def _player_named(game: Game, name: str) -> Player:
    for player in (*game.players.values(), *game.absent.values()):
        if folded(player.shown_name) == folded(name):
            return player
    raise PlanetcraftError(f"nobody named {name!r} has joined this world")


def _moderate(game: Game, sender: Builder, command: c.ModerationCommand) -> str | Job:
    members, emit = game.members, game.events.emit
    match command:
        case c.SetRole(name, role):
            member = members.named(name)
            member.role = _player_named(game, name).role = role
            _player_named(game, name).opened = ()
            emit(ChatLine("", f"{member.name} is now {'an' if role == 'owner' else 'a'} {role}"))
        case c.Expel(name, False):
            if _player_named(game, members.named(name).name).id not in game.players:
                raise PlanetcraftError(f"{members.named(name).name} is not playing")
            emit(HostEvent("kick", sender.id, members.named(name).name))
        case c.Expel(name):
            for member in members.of_key(members.named(name).key):
                member.is_banned = True
                emit(HostEvent("ban", sender.id, member.name))
            return f"Banned {members.named(name).name}. If they have the invite, type: invite new"
        case c.Unban(name):
            for member in members.of_key(members.named(name).key):
                member.is_banned = False
            return f"{members.named(name).name} may join again"
        case c.Rollback(name, minutes):
            culprit = _player_named(game, name)
            return Job("Rolling back", rollback.roll_back(game, sender.history, culprit, minutes))
        case c.ShowInvite(renews):
            if not game.edit_log.is_on:
                raise PlanetcraftError(
                    "this world is not shared; choose Invite friends in the menu"
                )
            members.invites += renews
            emit(HostEvent("invite", sender.id))
        case c.Admit(name, admits):
            emit(HostEvent("admit" if admits else "refuse", sender.id, name))
    return ""


def _protect(game: Game, player: Player, radius: int) -> str:
    body, ground = player.body.name, player.collider.ground
    if radius not in AREA_RADII:
        raise PlanetcraftError(f"a radius is from {AREA_RADII[0]} to {AREA_RADII[-1]} blocks")
    if len(game.areas) >= MOST_AREAS:
        raise PlanetcraftError(f"a world has at most {MOST_AREAS:,} areas")
    area = Area(body, ground, radius, player.shown_name, (player.id,))
    if player.role != "owner":
        if sum(it.builders[0] == player.id for it in game.areas) >= AREAS_A_BUILDER:
            raise PlanetcraftError(f"a builder has at most {AREAS_A_BUILDER} areas")
        if area.covers((start := world_start(game)).body, start.ground):
            raise PlanetcraftError("only an owner can protect the place where everyone arrives")
        for it in game.areas:
            if player.id not in it.builders and it.covers(body, ground, radius):
                raise PlanetcraftError(f"that would reach into the area of {it.owner}")
    game.areas = [*game.areas, area]
    return f"Protected all within {radius} blocks. To let a friend build here: trust NAME"


def _change_area(game: Game, player: Player, command: c.Unprotect | c.Trust) -> str:
    here = [it for it in game.areas if it.covers(player.body.name, player.collider.ground)]
    own = [it for it in here if player.role == "owner" or it.builders[0] == player.id]
    if not own:
        raise PlanetcraftError(f"this area is {here[0].owner}'s" if here else "no area is here")
    if isinstance(command, c.Unprotect):
        game.areas = [it for it in game.areas if it not in own]
        return "This area is no longer protected"
    friend = _player_named(game, command.name)

    def changed(area: Area) -> Area:
        others = [it for it in area.builders[1:] if it != friend.id] + [friend.id] * command.trusts
        if len(others) > _MOST_TRUSTED:
            raise PlanetcraftError(f"at most {_MOST_TRUSTED} can be trusted with an area")
        return replace(area, builders=(area.builders[0], *others))

    game.areas = [changed(it) if it in own else it for it in game.areas]
    return f"{friend.shown_name} may {'' if command.trusts else 'no longer '}build here"
