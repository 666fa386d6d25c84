"""What must be the same for two installs to play the same games. It loads no engine."""

import hashlib
from pathlib import Path

from nwsim import engine


def _policies_digest() -> str:
    folder, digest = Path(__file__).parents[1] / "ai", hashlib.sha256()
    for name in sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.py")):
        # Read as text, since git may check it out with other line ends on Windows.
        digest.update((name + (folder / name).read_text(encoding="utf-8")).encode())
    for path in sorted(folder.rglob("*.npy")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


# Read at import: a source edited later is not the one that this process plays.
_POLICIES = _policies_digest()


def versions() -> dict[str, object]:
    """The built-in policies can change while the rules do not."""
    return {"rules_version": engine.RULES_VERSION, "policies_version": _POLICIES}
