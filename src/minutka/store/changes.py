"""Changes to several rows that stand or fall with the first. PostgreSQL gets them as one statement: one round trip."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeAlias

from sqlalchemy import ColumnElement, Connection, Executable, Table, bindparam, exists, literal, select, true, update
from sqlalchemy.sql.dml import ReturningInsert, ReturningUpdate

from minutka.store.database import insert_for

_Shape: TypeAlias = tuple[Table, tuple[str, ...], tuple[str, ...]]
"""A change without its values: the table, the columns that are set and the columns that are matched."""


@dataclass(frozen=True)
class Change:
    table: Table
    values: Mapping[str, object]
    where: Mapping[str, object] = field(default_factory=dict)
    """The row to update. With none, a row is added, unless its key is taken."""


def apply(connection: Connection, changes: Sequence[Change]) -> bool:
    """Returns False, having changed nothing, if the first change touches no row."""
    shapes = tuple((change.table, tuple(change.values), tuple(change.where)) for change in changes)
    parameters: dict[str, object] = {}
    for place, change in enumerate(changes):
        parameters |= {f"set{place}_{name}": value for name, value in change.values.items()}
        parameters |= {f"where{place}_{name}": value for name, value in change.where.items()}
    statements = _statements(connection.dialect.name, shapes)
    if not connection.execute(statements[0], parameters).all():
        return False
    for statement in statements[1:]:
        connection.execute(statement, parameters).all()
    return True


@lru_cache(maxsize=256)  # building a statement costs more than running it
def _statements(dialect: str, shapes: tuple[_Shape, ...]) -> list[Executable]:
    if dialect == "sqlite":
        return [_statement(dialect, place, shape, true()) for place, shape in enumerate(shapes)]
    first = _statement(dialect, 0, shapes[0], true()).cte()
    rest = (_statement(dialect, place, shape, exists(first.select())) for place, shape in enumerate(shapes[1:], 1))
    return [first.select().add_cte(*(statement.cte() for statement in rest))]


def _statement(
    dialect: str, place: int, shape: _Shape, condition: ColumnElement[bool]
) -> ReturningInsert[int] | ReturningUpdate[int]:
    table, changed, matched = shape
    values = {name: bindparam(f"set{place}_{name}", type_=table.c[name].type) for name in changed}
    if matched:
        row = (table.c[name] == bindparam(f"where{place}_{name}") for name in matched)
        return update(table).where(condition, *row).values(values).returning(literal(1))
    added = insert_for(dialect, table).from_select(changed, select(*values.values()).where(condition))
    return added.on_conflict_do_nothing().returning(literal(1))
