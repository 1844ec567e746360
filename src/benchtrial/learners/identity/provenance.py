"""These names have moved to `fingerprint`."""

from .fingerprint import Fingerprint as Provenance
from .fingerprint import short_digest

__all__ = ["Provenance", "short_digest"]
