"""The tables that come with gbviz. sample_data/README.md credits the sources of the real ones."""

from functools import lru_cache

from gbviz.examples.toys import TOYS
from gbviz.locations import APP_FOLDER
from gbviz.modelling.spec import Example, File

SAMPLES = {
    "global_temperature": "Global temperature",
    "concrete_strength": "Concrete strength",
    "bike_rentals": "Bike rentals",
    "daily_births": "Daily births",
    "titanic": "Titanic passengers",
    "penguins": "Penguins",
}
OPENING_SAMPLE = "concrete_strength"
EXAMPLE_LABELS = SAMPLES | {name: toy.label for name, toy in TOYS.items()}
TOY_SIZES = (20, 50, 80, 120, 200, 300, 500, 1000, 2000, 5000)
TOY_NOISES = (0.0, 0.1, 0.2, 0.3, 0.5, 0.75, 1.0)


def sample_bytes(name: str) -> bytes:
    return (APP_FOLDER / "sample_data" / f"{name}.csv").read_bytes()


@lru_cache(32)
def example_file(name: str, size: int = 300, noise: float = 0.3) -> File:
    """A sample, or a toy of this size and noise."""
    if name in TOYS:
        return File(f"{name}.csv", TOYS[name].csv(size, noise), Example(name, size, noise))
    return File(f"{name}.csv", sample_bytes(name), Example(name))


def is_todays_example(file: File) -> bool:
    """A later release may have changed or dropped the example that some work was saved with."""
    if file.example is None:
        return False
    name, size, noise = file.example
    if name in list(TOYS):
        return size in TOY_SIZES and noise in TOY_NOISES and file == example_file(name, size, noise)
    return name in list(SAMPLES) and file == example_file(name)
