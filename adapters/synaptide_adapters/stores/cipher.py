"""Keeps each user's own entries from other people's Cypher.

Any query can match the nodes that hold entries, and no reading of its text can rule that out. So personal entries
are stored encrypted, with a key that lies beside the graph, where no query reaches. This is no encryption at rest.
"""

import base64
import os

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

_KEY_BYTES = 32
_NONCE_BYTES = 12


def new_key() -> str:
    return os.urandom(_KEY_BYTES).hex()


class Cipher:
    def __init__(self, key: str) -> None:
        self._aes = AESGCM(bytes.fromhex(key))

    def encrypt(self, text: str) -> str:
        nonce = os.urandom(_NONCE_BYTES)
        return base64.b64encode(nonce + self._aes.encrypt(nonce, text.encode(), None)).decode()

    def decrypt(self, stored: str) -> str:
        """JSON that was stored in the clear is given as it is. Raises ValueError if the key does not fit."""
        if stored.startswith("{"):
            return stored
        packed = base64.b64decode(stored)
        try:
            return self._aes.decrypt(packed[:_NONCE_BYTES], packed[_NONCE_BYTES:], None).decode()
        except InvalidTag:
            raise ValueError("a personal entry does not fit the store's key") from None
