import weakref
from io import BytesIO

from PIL import Image, ImageSequence

from bot.presentation.rendering.gif import build_palette, encode_gif


def build_frame(left):
    image = Image.new("RGB", (40, 30), "blue")
    image.paste("red", (left, 6, left + 7, 14))
    image.paste("black", (30, 20, 35, 28))
    return image


def decode_frames(data):
    frames = [frame.convert("RGB") for frame in ImageSequence.Iterator(Image.open(BytesIO(data)))]
    return [(frame.tobytes(), frame.info["duration"]) for frame in frames]


def test_decoded_frames_equal_encoded_frames():
    images, durations_ms = [build_frame(left) for left in (0, 5, 20, 0)], [100, 200, 300, 900]
    data = encode_gif(images, build_palette(images), durations_ms)
    assert Image.open(BytesIO(data)).info["loop"] == 0
    assert decode_frames(data) == list(
        zip(map(Image.Image.tobytes, images), durations_ms, strict=True)
    )


def test_identical_frames_merge_and_keep_their_total_duration():
    image = build_frame(0)
    data = encode_gif([image, image], build_palette([image]), [100, 900])
    assert decode_frames(data) == [(image.tobytes(), 1000)]


def test_frames_are_released_while_encoding():
    references, live_counts = [], []

    def generate_frames():
        for left in range(10):
            frame = build_frame(left)
            references.append(weakref.ref(frame))
            live_counts.append(sum(reference() is not None for reference in references))
            yield frame

    encode_gif(generate_frames(), build_palette([build_frame(0)]), [100] * 10)
    assert max(live_counts) <= 2
