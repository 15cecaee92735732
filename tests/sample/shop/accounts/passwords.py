"""Password storage."""

import hashlib
import hmac


def hash_password(password: str, salt: bytes) -> bytes:
    """Derive the salted digest that is stored in place of a password."""
    return hashlib.scrypt(password.encode(), salt=salt, n=2**14, r=8, p=1)


def verify_password(password: str, salt: bytes, stored: bytes) -> bool:
    """Compare a password with its stored digest in constant time."""
    return hmac.compare_digest(hash_password(password, salt), stored)
