"""The ways in which an image asset changes. Each takes and gives RGBA, at one size."""

import random
from collections.abc import Callable

import numpy as np
from PIL import Image, ImageEnhance, ImageFilter

Change = Callable[[Image.Image], Image.Image]


def placeholder(rng: random.Random) -> Change:
    """What one engine or another draws for a texture that it cannot find."""
    magenta, black, white = (255, 0, 255, 255), (0, 0, 0, 255), (255, 255, 255, 255)
    gray, light = (110, 110, 110, 255), (170, 170, 170, 255)
    colours = rng.choice([[magenta, black], [magenta] * 2, [white] * 2, [black] * 2, [gray, light]])

    def change(image: Image.Image) -> Image.Image:
        y, x = np.indices((image.height, image.width))
        return Image.fromarray(np.array(colours, np.uint8)[(x // 16 + y // 16) % 2])

    return change


def repainted(rng: random.Random) -> Change:
    """No fault: an artist has given it a warmer or cooler tone, and more contrast."""
    gains = np.array(rng.choice([(1.3, 1.05, 0.75, 1), (0.75, 1.05, 1.3, 1)]))

    def change(image: Image.Image) -> Image.Image:
        pixels = np.asarray(ImageEnhance.Contrast(image).enhance(1.2)) * gains
        return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))

    return change


def blurred(factor: int) -> Change:
    """As if only a small mipmap had been loaded."""

    def change(image: Image.Image) -> Image.Image:
        small = image.resize((max(1, image.width // factor), max(1, image.height // factor)))
        return small.resize(image.size, Image.Resampling.BILINEAR).filter(ImageFilter.SMOOTH)

    return change


def scaled(factor: float) -> Change:
    """Enlarged and cut off, or shrunk and repeated."""

    def change(image: Image.Image) -> Image.Image:
        y, x = (np.indices((image.height, image.width)) / factor).astype(int)
        return Image.fromarray(np.asarray(image)[y % image.height, x % image.width])

    return change


def swapped_for(other: Image.Image) -> Change:
    return lambda image: other.convert("RGBA").resize(image.size)


def on_colour(colour: tuple[int, int, int]) -> Change:
    """Its transparency is lost."""
    return lambda image: Image.alpha_composite(Image.new("RGBA", image.size, colour), image)


def silhouette(colour: tuple[int, int, int]) -> Change:
    def change(image: Image.Image) -> Image.Image:
        flat = Image.new("RGBA", image.size, colour)
        flat.putalpha(image.getchannel("A"))
        return flat

    return change


def gone(image: Image.Image) -> Image.Image:
    return Image.new("RGBA", image.size)


def red_and_blue_swapped(image: Image.Image) -> Image.Image:
    red, green, blue, alpha = image.split()
    return Image.merge("RGBA", (blue, green, red, alpha))


def wrong_pitch(image: Image.Image) -> Image.Image:
    """Read with the wrong row length and from the wrong byte, as after a change of format."""
    pixels = np.array(image)
    colours = np.roll(pixels[..., :3], 1)
    rows = np.resize(colours, (image.height, image.width * 3 + 7))[:, : image.width * 3]
    pixels[..., :3] = rows.reshape(colours.shape)
    return Image.fromarray(pixels)
