"""The options that an output folder keeps from one run to the next."""

from dataclasses import asdict, dataclass, replace


@dataclass(frozen=True)
class KeptOptions:
    """As typed on the command line. None stands for an option that was not given."""

    seed: int | None = None
    deadline: str | None = None
    timezone: str | None = None
    late_penalty: str | None = None

    def updated_by(self, newer: "KeptOptions") -> "KeptOptions":
        given = {name: value for name, value in asdict(newer).items() if value is not None}
        return replace(self, **given)
