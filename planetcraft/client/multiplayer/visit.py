"""A friend's world, as a `GameSession`."""

from planetcraft.net.client.servers import remember_server
from planetcraft.net.client.session import RemoteSession
from planetcraft.settings import Settings


class Visit(RemoteSession):
    is_shared = True

    def follow(self, settings: Settings) -> None:
        self.sight = settings.view_distance

    def remember(self) -> None:
        remember_server(self.title, self.invite, self.player.name)
