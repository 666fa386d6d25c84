"""The DataFrames of results. This module loads pandas, which takes a while."""

import json
from typing import Any

import pandas as pd


class Frame(pd.DataFrame):
    """Parquet has no column for empty or unlike dicts, so `to_parquet` writes them as JSON."""

    @property
    def _constructor(self) -> type["Frame"]:
        return Frame

    def to_parquet(self, *args: Any, **keywords: Any) -> Any:
        plain = pd.DataFrame(self).copy()
        for name, column in self.items():
            if column.dtype == object and all(isinstance(value, dict) for value in column):
                plain[name] = [json.dumps(value, ensure_ascii=False) for value in column]
        plain.attrs = self.attrs
        return plain.to_parquet(*args, **keywords)
