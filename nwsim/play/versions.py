"""What must be the same for two installs to play the same games. It loads no engine."""

from nwsim import engine
from nwsim.ai.versions import POLICY_VERSIONS

_POLICIES = ", ".join(f"{name} {number}" for name, number in POLICY_VERSIONS.items())


def versions() -> dict[str, object]:
    return {"rules_version": engine.RULES_VERSION, "policies_version": _POLICIES}
