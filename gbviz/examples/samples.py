"""The real tables that come with gbviz. sample_data/README.md credits their sources."""

from gbviz.home import HOME

SAMPLES = {
    "global_temperature": "Global temperature",
    "concrete_strength": "Concrete strength",
    "bike_rentals": "Bike rentals",
    "titanic": "Titanic passengers",
    "penguins": "Penguins",
}


def sample_bytes(name: str) -> bytes:
    return (HOME / "sample_data" / f"{name}.csv").read_bytes()
