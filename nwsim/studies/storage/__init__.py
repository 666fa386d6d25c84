"""A study's folder. Its files are JSON, CSV, Parquet and ZIP, and opening them runs no code."""

from nwsim.studies.storage.loading import load

__all__ = ["load"]
