import json
from typing import Any

from django.db import models
from pydantic_core import from_json


class ExactJSONField(models.JSONField):
    """Kept as text on every database, so it cannot be queried by key.

    PostgreSQL's jsonb would sort the keys, and pages and exports follow their order.
    """

    def db_type(self, connection: Any) -> str:
        return "text"

    def get_db_prep_value(self, value: Any, connection: Any, prepared: bool = False) -> str:
        return json.dumps(value, allow_nan=False)

    def from_db_value(self, value: str | None, expression: Any, connection: Any) -> Any:
        return value and from_json(value)  # twice as fast as `json`, and one page reads over a hundred
