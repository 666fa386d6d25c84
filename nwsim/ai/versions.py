"""The version of each built-in policy. This module loads no engine.

A number rises when the policy plays other games, and only then, since stored studies are held
against it. `tests/test_policy_versions.py` fails if the games change and the number does not.
"""

POLICY_VERSIONS = {
    "casual": 1,
    "expert": 3,
    "family": 3,
    "generous": 1,
    "nearest": 1,
    "never": 1,
    "none": 1,
    "once": 1,
    "random": 1,
    "selfish": 1,
    "skilled": 3,
    "tips": 1,
}
