import json
from functools import cache

from jsonschema import Draft7Validator

from estoc_server.schemas.documents import document


@cache
def validator(name, definition):
    definitions = json.loads(document(name))["definitions"]
    return Draft7Validator({"$ref": f"#/definitions/{definition}", "definitions": definitions})
