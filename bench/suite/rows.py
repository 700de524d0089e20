"""What is measured."""

from dataclasses import dataclass, replace

HALL_LIGHTS = (256, 1024, 4096, 16384, 65536)
OCCLUSION_MODES = ("off", "predication", "indirect")


@dataclass(frozen=True)
class Row:
    name: str
    scene: str  # the arguments of make_scene.py; none for the built-in city
    msaa: int = 1
    options: str = ""  # more arguments for tessera
    frames: int = 0  # 0 leaves the number to tessera
    scale: int = 1  # of the picture's width and height
    peer: bool = True  # whether Godot renders it too
    small: bool = False  # whether the CPU driver renders it too
    limit: bool = False  # whether it is held against a perfect list for each pixel
    shadows: bool = False  # from every light
    peer_shadows: bool = False  # Godot has maps for about 2,000 lights. With more, it runs without shadows.

    @property
    def scene_file(self) -> str:
        return self.scene.replace(" --", "-").replace(" ", "") + ".glb"

    def circling(self, eye: str, target: str) -> "Row":
        row = self.variant("moving-camera", f"--eye {eye} --target {target} --orbit 10")
        return replace(row, frames=1000, small=False)

    def casting(self, peer_too: bool = True) -> "Row":
        return replace(self, name=f"{self.name}-shadows", shadows=True, peer_shadows=peer_too, limit=False)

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
    sunny_city = Row("city-10000-sun", "city --objects 10000 --sun").casting()
    sponza = Row("sponza-1024", "sponza --lights 1024", msaa=4, small=True)
    small = Row("small", "small", msaa=4, small=True)
    above = Row("above", "above", small=True)
    return [
        *(hall(lights, msaa, overlap) for overlap in (8, 32) for msaa in (1, 4) for lights in HALL_LIGHTS),
        city_10k,
        city_100k,
        sponza,
        Row("sponza-16384", "sponza --lights 16384", msaa=4),
        Row("glass", "glass --lights 4096", msaa=4, small=True),
        Row("much-glass", "much-glass --lights 4096", msaa=4, small=True),
        Row("lattice", "lattice", msaa=4, small=True),
        small,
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
        hall(256).casting(),
        hall(1024).casting(),
        hall(1024, msaa=4).casting(),
        hall(4096).casting(peer_too=False),
        hall(65536).casting(peer_too=False),
        sponza.casting(),
        sunny_city,
        small.casting(),
        Row("glass-1024", "glass --lights 1024", msaa=4).casting(),
        Row("foliage-1024", "foliage --lights 1024", msaa=4).casting(),
        Row("office-128", "office --lights 128", msaa=4, small=True).casting(),
        Row("office-2000", "office --lights 2000", msaa=4).casting(peer_too=False),
        Row("office-10000", "office --lights 10000", msaa=4, peer=False).casting(),
        Row("built-in-city", "", msaa=4, peer=False).casting(),
        Row("hall-4096", "hall --lights 1 --overlap 0.01").casting().variant("moving-lights", "--add-lights 4096"),
        hall(4096).casting().circling(eye="0,2.2,-16", target="0,2.5,-18"),
        sunny_city.circling(eye="216,2.5,-213", target="216,2.5,-216"),
    ]
