"""Gives items keys that tell a visitor nothing, and that prove to any server that it dealt them."""

import hashlib

_ITEM_BITS, _PROOF_BITS = 26, 27  # together, the largest whole number in JavaScript


class KeySigner:
    """One link's keys and signatures. They come from its secret, so they outlive a restart.

    A key is the item's signature beside the item, masked by a signature of that signature.

    >>> signer = KeySigner("a secret")
    >>> signer.item_of(signer.key_of(7)), signer.item_of(7)
    (7, None)
    """

    def __init__(self, secret: str) -> None:
        self._secret = secret.encode()

    def sign(self, *parts: object) -> str:
        return hashlib.blake2b(ascii(parts).encode(), key=self._secret, digest_size=10).hexdigest()

    def key_of(self, item: int) -> int:
        proof = self.bits(_PROOF_BITS, "proof", item)
        return (proof << _ITEM_BITS) | (item ^ self.bits(_ITEM_BITS, "mask", proof))

    def item_of(self, key: int) -> int | None:
        """Return the item's position, or None for a key that was made up."""
        proof, masked = divmod(key, 1 << _ITEM_BITS)
        item = masked ^ self.bits(_ITEM_BITS, "mask", proof)
        return item if self.bits(_PROOF_BITS, "proof", item) == proof else None

    def bits(self, n: int, *parts: object) -> int:
        return int(self.sign(*parts), 16) % (1 << n)
