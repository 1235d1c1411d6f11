"""This machine's two keys: its player's, and its server's. They are made when first needed."""

import hashlib
import hmac
import os
import ssl
import tempfile
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from cryptography import x509
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from filelock import FileLock

from planetcraft.errors import PlanetcraftError
from planetcraft.files import move_into_place, read_limited
from planetcraft.net.invite import FINGERPRINT_BYTES, SECRET_BYTES
from planetcraft.paths import keys_folder

_LARGEST_FILE = 2**16


def fingerprint_of(certificate: bytes) -> bytes:
    return hashlib.sha256(certificate).digest()[:FINGERPRINT_BYTES]


class PlayerKey:
    def __init__(self) -> None:
        self._key = _read_key(_file("player.pem", _private_text))
        self.public = self._key.public_key().public_bytes_raw()

    def sign(self, fingerprint: bytes, nonce: bytes) -> bytes:
        return self._key.sign(_statement(fingerprint, nonce))


def is_signed(public: bytes, signature: bytes, fingerprint: bytes, nonce: bytes) -> bool:
    with suppress(InvalidSignature, ValueError):
        Ed25519PublicKey.from_public_bytes(public).verify(signature, _statement(fingerprint, nonce))
        return True
    return False


class ServerKey:
    def __init__(self) -> None:
        path = _file("server.pem", _with_certificate)
        self._key, self.context = _read_key(path), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.context.minimum_version, self.context.num_tickets = ssl.TLSVersion.TLSv1_3, 0
        try:
            self.context.load_cert_chain(path)
            certificate = x509.load_pem_x509_certificate(read_limited(path, _LARGEST_FILE))
        except (OSError, ValueError) as error:
            raise _unreadable(path) from error
        self.fingerprint = fingerprint_of(certificate.public_bytes(pem.Encoding.DER))

    def secret(self, world_id: str, invites: int) -> bytes:
        about = f"{invites} {world_id}".encode()
        return hmac.digest(self._key.private_bytes_raw(), about, "sha256")[:SECRET_BYTES]


def client_context() -> ssl.SSLContext:
    """No authority vouches for a server. The invite's fingerprint does, once the link is up."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    return context


def _statement(fingerprint: bytes, nonce: bytes) -> bytes:
    """It names the server, so that one cannot pass on to another what it was given."""
    return b"planetcraft player " + fingerprint + nonce


def _file(name: str, text_of: Callable[[Ed25519PrivateKey], bytes]) -> Path:
    path = keys_folder() / name
    try:
        if not path.exists():
            path.parent.parent.mkdir(parents=True, exist_ok=True)
            path.parent.mkdir(mode=0o700, exist_ok=True)
            with FileLock(path.with_name("lock"), mode=0o600):
                if not path.exists():
                    # A temporary file is readable by its owner alone from the start.
                    descriptor, part = tempfile.mkstemp(dir=path.parent)
                    with os.fdopen(descriptor, "wb") as stream:
                        stream.write(text_of(Ed25519PrivateKey.generate()))
                    move_into_place(Path(part), path)
    except OSError as error:
        raise PlanetcraftError(f"cannot write {path}: {error.strerror}") from error
    return path


def _private_text(key: Ed25519PrivateKey) -> bytes:
    return key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption())


def _with_certificate(key: Ed25519PrivateKey) -> bytes:
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "planetcraft")])
    dates = datetime(2000, 1, 1, tzinfo=UTC), datetime(9999, 1, 1, tzinfo=UTC)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, *dates)
    return _private_text(key) + builder.sign(key, None).public_bytes(pem.Encoding.PEM)


def _read_key(path: Path) -> Ed25519PrivateKey:
    with suppress(ValueError, TypeError):
        key = pem.load_pem_private_key(read_limited(path, _LARGEST_FILE), None)
        if isinstance(key, Ed25519PrivateKey):
            return key
    raise _unreadable(path)


def _unreadable(path: Path) -> PlanetcraftError:
    return PlanetcraftError(
        f"{path} is not a key. Put back a copy of it, or move it away to start as someone new"
    )
