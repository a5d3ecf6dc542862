"""Ed25519 signatures, with keys in the PEM files that openssl also reads and writes."""

import base64
from pathlib import Path

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from synaptide_adapters.system import durable
from synaptide_schema.errors import Conflict, Invalid


def make_keys(private_file: Path) -> Path:
    """Gives the public key's file."""
    public_file = private_file.with_name(f"{private_file.name}.pub")
    if private_file.exists() or public_file.exists():
        raise Conflict(f"{private_file} or {public_file} exists. Choose another name.")
    key = Ed25519PrivateKey.generate()
    durable.write(private_file, key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption()))
    durable.write(
        public_file, key.public_key().public_bytes(pem.Encoding.PEM, pem.PublicFormat.SubjectPublicKeyInfo), 0o644
    )
    return public_file


def sign(private_file: Path, message: str) -> str:
    try:
        key = pem.load_pem_private_key(private_file.read_bytes(), None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        raise Invalid(f"{private_file} is no Ed25519 private key without a password. `backup keygen` makes one.")
    return base64.b64encode(key.sign(message.encode())).decode()


def verify(public_file: Path, message: str, signature: str | None) -> None:
    try:
        key = pem.load_pem_public_key(public_file.read_bytes())
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PublicKey):
        raise Invalid(f"{public_file} is no Ed25519 public key.")
    if signature is None:
        raise Invalid("The backup is not signed.")
    try:
        key.verify(base64.b64decode(signature), message.encode())
    except (InvalidSignature, ValueError):
        raise Invalid(f"The backup was not signed with the key of {public_file}.") from None
