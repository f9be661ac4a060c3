"""The BayesNet class and a few small helpers. A lab file gets them from `from nets import *`."""

from __future__ import annotations

import copy
from functools import reduce

# Importing `typing` would take longer than most of the lab's calls do.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping
    from typing import Any, TypeAlias

    Binding: TypeAlias = dict[str, Any]
    Rows: TypeAlias = dict[tuple[Any, ...], dict[Any, float]]

__all__ = [
    "BayesNet",
    "affirm",
    "approx_equal",
    "assoc",
    "copy",
    "filter_dict",
    "get",
    "negate",
    "product",
    "reduce",
]

_BOOLEAN = (False, True)
# Inference sorts one net again for every term, so the last order is kept, with what it came from.
_last_sorted: list[Any] = [None, None, None]


def approx_equal(a: float, b: float, epsilon: float = 1e-10) -> bool:
    """Whether two numbers differ by at most `epsilon`."""
    return abs(a - b) <= epsilon


def product(factors: Iterable[float]) -> float:
    """The factors multiplied together: 1 if there are none."""
    result: float = 1
    for factor in factors:
        result *= factor
    return result


def affirm(var: str) -> Binding:
    """The binding of `var` to True."""
    return {var: True}


def negate(var: str) -> Binding:
    """The binding of `var` to False."""
    return {var: False}


def filter_dict(pred: Callable[[Any], object], d: Mapping[Any, Any]) -> dict[Any, Any]:
    """The entries of `d` whose key satisfies `pred`."""
    return {key: value for key, value in d.items() if pred(key)}


def get(pairs: Iterable[tuple[Any, Any]], key: object, val_if_not_found: object = None) -> Any:
    """The value in the first pair that has this key."""
    return next((value for known, value in pairs if known == key), val_if_not_found)


def assoc(pairs: Iterable[tuple[Any, Any]], key: object, val: object) -> list[tuple[Any, Any]]:
    """A new list of the pairs, in which `key` has the value `val`."""
    result = [(known, val if known == key else value) for known, value in pairs]
    return result if any(known == key for known, _ in result) else [*result, (key, val)]


class BayesNet:
    """Variables, directed edges between them, and a probability table for each variable.

    Build one with `link`, `set_domain` and `set_probability`, or all at once:

        BayesNet(["A", "B"], edges=[("A", "B")], tables={
            "A": {(): {True: 0.3}},
            "B": {(False,): {True: 0.1}, (True,): {True: 0.8}},
        })

    A row's key is the values of the parents, taken in the sorted order of their names.
    """

    def __init__(
        self,
        variables: Iterable[str] | None = None,
        *,
        edges: Iterable[tuple[str, str]] = (),
        domains: Mapping[str, Iterable[Any]] | None = None,
        tables: Mapping[str, Rows] | None = None,
    ) -> None:
        # What these dicts hold is replaced and never changed, so copies of a net can share it.
        self.variables = list(variables or ())
        self._parents: dict[str, tuple[str, ...]] = dict.fromkeys(self.variables, ())
        self._children = self._parents.copy()
        self._domains: dict[str, tuple[Any, ...]] = {}
        self._tables: dict[tuple[str, tuple[str, ...]], Rows] = {}
        for parent, child in edges:
            self.link(parent, child)
        for var, values in (domains or {}).items():
            self.set_domain(var, values)
        for var, rows in (tables or {}).items():
            self._tables[var, self._order(var)] = {key: dict(row) for key, row in rows.items()}

    # Reading a net

    def get_variables(self) -> list[str]:
        """A new list of the variables as they were declared, which may not be parents first."""
        return self.variables[:]

    def get_parents(self, var: str) -> set[str]:
        """A new set of the variables with an edge to `var`."""
        try:
            return {*self._parents[var]}
        except (KeyError, TypeError):
            raise _unknown(var) from None

    def get_children(self, var: str) -> set[str]:
        """A new set of the variables with an edge from `var`."""
        try:
            return {*self._children[var]}
        except (KeyError, TypeError):
            raise _unknown(var) from None

    def get_domain(self, var: str) -> tuple[Any, ...]:
        """The values that `var` can take: (False, True) unless they were set."""
        return self._domains.get(var, _BOOLEAN)

    def is_neighbor(self, var1: str, var2: str) -> bool:
        """Whether an edge joins the two variables, in either direction."""
        first, second = self._order(var1), self._order(var2)
        return var1 in second or var2 in first

    def get_probability(
        self, hypothesis: Binding, parents_vals: Binding | None = None, infer_missing: bool = True
    ) -> float:
        """P(hypothesis | parents_vals) from a table.

        Raises ValueError unless the hypothesis has one variable and `parents_vals` has exactly its
        parents. Raises LookupError for an unknown variable or an entry that the table lacks.
        With `infer_missing`, an entry may be worked out from the rest of its row.
        """
        if len(hypothesis) != 1:
            raise ValueError(f"the hypothesis must have exactly one variable, not {hypothesis!r}")
        (var,) = hypothesis
        parents = self._parents.get(var)
        if parents is None:
            raise _unknown(var)
        given = parents_vals or {}
        key: tuple[Any, ...] = ()
        for parent in parents:
            if parent in given:
                key += (given[parent],)
        if not len(key) == len(parents) == len(given):
            raise ValueError(f"the givens must be exactly the parents of {var}: {list(parents)}")
        value = hypothesis[var]
        try:
            row = self._tables[var, parents][key]
            if value in row:
                return row[value]
            if infer_missing:
                rest = 1.0
                for other in self._domains.get(var, _BOOLEAN):
                    if other != value:
                        rest -= row[other]
                return rest
        except (KeyError, TypeError):
            pass
        raise LookupError(f"the table of {var} has no entry for {hypothesis} given {given}")

    def find_path(self, start_var: str, goal_var: str) -> list[str] | None:
        """A shortest path along the edges, with both ends, or None if there is none."""
        children = self._children
        if start_var not in children or goal_var not in children:
            return None
        seen = {start_var}
        paths = [[start_var]]
        for path in paths:
            if path[-1] == goal_var:
                return path
            for child in children.get(path[-1], ()):
                if child not in seen:
                    seen.add(child)
                    paths.append([*path, child])
        return None

    def topological_sort(self, variables: Iterable[str] | None = None) -> list[str]:
        """A new list of the variables, parents first: all, or these and all that they lead to."""
        wanted = self.variables
        if variables and (reached := list(variables)):
            for var in reached:
                reached += self.get_children(var).difference(reached)
            wanted = [var for var in wanted if var in reached]
        parents = self._parents
        if wanted == _last_sorted[0] and parents == _last_sorted[1]:
            return _last_sorted[2][:]  # type: ignore[no-any-return]
        waiting = set(wanted)
        ordered: list[str] = []
        while waiting:
            placed = len(ordered)
            for var in wanted:
                if var in waiting and waiting.isdisjoint(parents[var]):
                    waiting.remove(var)
                    ordered.append(var)
            if len(ordered) == placed:
                raise ValueError("a net with a cycle has no topological order")
        _last_sorted[:] = wanted[:], parents.copy(), ordered[:]
        return ordered

    def combinations(
        self, variables: Iterable[str], constant_bindings: Binding | None = None
    ) -> list[Binding]:
        """Every binding of the variables, each a new dict that also holds the constant bindings."""
        bindings = [dict(constant_bindings or ())]
        for var in variables:
            if var not in self._parents:
                raise ValueError(f"{var!r} is not a variable of this net")
            if var not in bindings[0]:
                values = self._domains.get(var, _BOOLEAN)
                bindings = [{**binding, var: value} for binding in bindings for value in values]
        return bindings

    # Making a net from a net

    def copy(self) -> BayesNet:
        """An equal net, which can be changed without changing this one."""
        twin = object.__new__(type(self))
        twin.variables = self.variables[:]
        twin._parents = self._parents.copy()
        twin._children = self._children.copy()
        twin._domains = self._domains.copy()
        twin._tables = self._tables.copy()
        return twin

    def __deepcopy__(self, memo: object) -> BayesNet:
        return self.copy()

    def subnet(self, subnet_variables: Iterable[str]) -> BayesNet:
        """A new net of these variables and the edges among them. Unknown names are ignored."""
        kept = set(subnet_variables)
        net = self.copy()
        for var in self.variables:
            if var not in kept:
                net.remove_variable(var)
        return net

    # Changing a net. Each of these returns the net, so calls can be chained.

    def link(self, var_parent: str, var_child: str) -> BayesNet:
        """Add an edge. Nothing is checked, but no path leads through a name outside the net."""
        parents, children = self._parents.get(var_child), self._children.get(var_parent)
        if parents is not None and var_parent not in parents:
            self._parents[var_child] = tuple(sorted((*parents, var_parent)))
        if children is not None and var_child not in children:
            self._children[var_parent] = tuple(sorted((*children, var_child)))
        return self

    def unlink(self, var1: str, var2: str | None = None) -> BayesNet:
        """Remove the edges between two variables, or all the edges of one."""
        for side, opposite in (self._parents, self._children), (self._children, self._parents):
            for other in side.get(var1, ()):
                if var2 is None or other == var2:
                    _discard(side, var1, other)
                    _discard(opposite, other, var1)
        return self

    def make_bidirectional(self) -> BayesNet:
        """Add the reverse of every edge between two variables."""
        known = self._parents
        for var, parents in known.items():
            neighbours = known.keys() & (parents + self._children[var])
            known[var] = self._children[var] = tuple(sorted(neighbours))
        return self

    def remove_variable(self, var: str) -> BayesNet:
        """Remove a variable and its edges. An unknown name is ignored."""
        if var in self._parents:
            self.variables.remove(var)
            for parent in self._parents.pop(var):
                _discard(self._children, parent, var)
            for child in self._children.pop(var):
                _discard(self._parents, child, var)
            self._domains.pop(var, None)
            if self._tables:
                self._tables = {key: rows for key, rows in self._tables.items() if key[0] != var}
        return self

    def set_domain(self, var: str, values: Iterable[Any]) -> BayesNet:
        """Set the values that `var` can take."""
        self._domains[var] = tuple(values)
        return self

    def set_probability(
        self, hypothesis: Binding, parents_vals: Binding | None, p: float
    ) -> BayesNet:
        """Store P(hypothesis | parents_vals), where the hypothesis has one variable."""
        ((var, value),) = hypothesis.items()
        given = dict(sorted((parents_vals or {}).items()))
        key = tuple(given.values())
        rows = self._tables.get((var, tuple(given)), {})
        self._tables[var, tuple(given)] = {**rows, key: {**rows.get(key, {}), value: p}}
        return self

    # Showing and comparing nets

    def CPT_print(self, var: str | None = None) -> None:
        """Print the stored entries of one variable's table, or of every table."""
        for name in self.variables if var is None else [var]:
            parents = self._order(name)
            print(f"Table of {name}")
            for key, row in self._tables.get((name, parents), {}).items():
                given = ", ".join(f"{p}={v}" for p, v in zip(parents, key, strict=True))
                for value, p in row.items():
                    print(f"  P({name}={value}{' | ' if given else ''}{given}) = {p}")

    def __str__(self) -> str:
        edges = ", ".join(f"{parent} -> {child}" for parent, child in self._edges())
        return f"Variables: {', '.join(self.variables) or 'none'}\nEdges: {edges or 'none'}"

    def __repr__(self) -> str:
        tables, calls = {}, ""
        for (var, parents), rows in self._tables.items():
            if parents == self._parents.get(var):
                tables[var] = rows
                continue
            # The edges have changed since this table was set, so its parents need naming.
            for key, row in rows.items():
                given = dict(zip(parents, key, strict=True))
                calls += "".join(f".set_probability{({var: v}, given, p)}" for v, p in row.items())
        parts = {"edges": self._edges(), "domains": self._domains, "tables": tables}
        keywords = "".join(f", {name}={part!r}" for name, part in parts.items() if part)
        return f"BayesNet({self.variables!r}{keywords}){calls}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, BayesNet) and vars(self) == vars(other)

    def _order(self, var: str) -> tuple[str, ...]:
        """The parents of `var`, in the order that its table uses."""
        if var not in self._parents:
            raise _unknown(var)
        return self._parents[var]

    def _edges(self) -> list[tuple[str, str]]:
        outgoing = {(var, child) for var, children in self._children.items() for child in children}
        incoming = {(parent, var) for var, parents in self._parents.items() for parent in parents}
        return sorted(outgoing | incoming)


def _unknown(var: object) -> LookupError:
    return LookupError(f"{var!r} is not a variable of this net")


def _discard(neighbours: dict[str, tuple[str, ...]], var: str, unwanted: str) -> None:
    names = neighbours.get(var, ())
    if unwanted in names:
        at = names.index(unwanted)
        neighbours[var] = names[:at] + names[at + 1 :]
