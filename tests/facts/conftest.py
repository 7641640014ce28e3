import pytest

from nlgkit import Entity, Relation, Scene
from nlgkit.formats.triples import is_value


def _facts(text):
    triples = [[part.strip() for part in triple.split("|")] for triple in text.split(";")]
    nouns = dict.fromkeys(noun for subject, _, object in triples for noun in (subject, object))
    entities = [Entity(noun, noun, kind="value" if is_value(noun) else "name") for noun in nouns]
    return Scene("1", entities, [Relation(*triple) for triple in triples])


@pytest.fixture(scope="session")
def facts_of():
    """Makes a scene of names and values from `subject | predicate | object; ...`."""
    return _facts
