"""Self-contained HTML pages, from the templates beside this file."""

from functools import cache
from typing import TYPE_CHECKING

from inkgraph.concept.ranges import Range
from inkgraph.explain import pictures
from inkgraph.explain.formation import formation
from inkgraph.explain.sentences import manner_name

if TYPE_CHECKING:
    import jinja2


def render(template: str, **values: object) -> str:
    """Fill a template. Everything is escaped unless the template says that it is markup."""
    return _environment().get_template(template).render(**values)


def attribute_text(value: object) -> str:
    """A range, a list or a category, as a person reads it."""
    if isinstance(value, Range):
        low, high, centre = (f"{round(number, 2) + 0:g}" for number in value)
        return low if low == high else f"{low} to {high} (centre {centre})"
    return ", ".join(value) if isinstance(value, list) else str(value)


@cache
def _environment() -> "jinja2.Environment":
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("inkgraph.explain"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.globals.update(formation=formation, pictures=pictures)
    environment.filters["attribute_text"] = attribute_text
    environment.filters["manner_name"] = manner_name
    return environment
