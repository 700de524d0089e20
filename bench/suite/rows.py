"""What is measured."""

from dataclasses import dataclass, replace

HALL_LIGHTS = (256, 1024, 4096, 16384, 65536)
OCCLUSION_MODES = ("off", "predication", "indirect")


@dataclass(frozen=True)
class Row:
    name: str
    scene: str  # the arguments of make_scene.py
    msaa: int = 1
    options: str = ""  # more arguments for tessera
    frames: int = 0  # 0 leaves the number to tessera
    scale: int = 1  # of the picture's width and height
    peer: bool = True  # whether Godot renders it too
    small: bool = False  # whether the CPU driver renders it too
    limit: bool = False  # whether it is held against a perfect list for each pixel
    shadows: bool = False  # and light from an environment

    @property
    def scene_file(self) -> str:
        return self.scene.replace(" --", "-").replace(" ", "") + ".glb"

    def circling(self, eye: str, target: str) -> "Row":
        row = self.variant("moving-camera", f"--eye {eye} --target {target} --orbit 10")
        return replace(row, frames=1000, small=False)

    def variant(self, suffix: str, options: str) -> "Row":
        """The same scene, for Tessera alone."""
        return replace(self, name=f"{self.name}-{suffix}", options=options, peer=False, limit=False)


def hall(lights: int, msaa: int = 1, overlap: int = 8) -> Row:
    name = f"hall-{lights}" + (f"-msaa{msaa}" if msaa > 1 else "") + (f"-overlap{overlap}" if overlap != 8 else "")
    scene = f"hall --lights {lights}" + (f" --overlap {overlap}" if overlap != 8 else "")
    return Row(name, scene, msaa, small=lights <= 4096 and overlap == 8, limit=(msaa, overlap) == (1, 8))


def all_rows() -> list[Row]:
    city_10k = Row("city-10000", "city --objects 10000", small=True)
    city_100k = Row("city-100000", "city --objects 100000")
    city_1m = Row("city-1000000", "city --objects 100000 --indoors 900000", peer=False)
    hall_shadows = Row("hall-4096-shadows", "hall --lights 4096 --sun", small=True, shadows=True)
    city_shadows = Row("city-10000-shadows", "city --objects 10000 --lights 4096 --sun", shadows=True)
    above = Row("above", "above", small=True)
    return [
        *(hall(lights, msaa, overlap) for overlap in (8, 32) for msaa in (1, 4) for lights in HALL_LIGHTS),
        city_10k,
        city_100k,
        hall_shadows,
        replace(hall_shadows, name="hall-4096-msaa4-shadows", msaa=4, small=False),
        city_shadows,
        Row("city-100000-shadows", "city --objects 100000 --lights 4096 --sun", shadows=True),
        Row("sponza-1024", "sponza --lights 1024", msaa=4, small=True),
        Row("sponza-16384", "sponza --lights 16384", msaa=4),
        Row("glass", "glass --lights 4096", msaa=4, small=True),
        Row("much-glass", "much-glass --lights 4096", msaa=4, small=True),
        Row("small", "small", msaa=4, small=True),
        Row("foliage", "foliage --lights 4096", msaa=4, small=True),
        Row("corridor", "corridor --lights 2048", msaa=4, small=True),
        above,
        *(row.variant(mode, f"--occlusion {mode}") for row in (city_10k, city_100k, above) for mode in OCCLUSION_MODES),
        replace(hall(1_000_000), peer=False, limit=False),
        city_1m,
        city_1m.variant("indirect", "--occlusion indirect"),
        replace(hall(4096, msaa=4).variant("4k", ""), scale=2, small=False),
        hall(256).variant("moving-lights", "--add-lights 16384"),
        city_100k.variant("moving-lights", "--add-lights 16384"),
        hall(4096).circling(eye="0,2.2,-16", target="0,2.5,-18"),
        city_100k.circling(eye="216,2.5,-213", target="216,2.5,-216"),
        hall_shadows.circling(eye="0,2.2,-16", target="0,2.5,-18"),
        city_shadows.circling(eye="216,2.5,-213", target="216,2.5,-216"),
        hall_shadows.variant("moving-lights", "--add-lights 16384"),
    ]
