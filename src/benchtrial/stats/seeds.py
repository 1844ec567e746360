"""Seeds derive from names, so that adding one thing to a study changes no other."""

import hashlib
import json


def derive_seed(*parts: str | int) -> int:
    return int.from_bytes(hashlib.sha256(json.dumps(parts).encode()).digest()[:4]) >> 1
