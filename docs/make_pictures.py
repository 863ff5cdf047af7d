"""Remakes the pictures in the README and the manual from the real app: `make pictures`."""

import io
from pathlib import Path

from PIL import Image

from tests.support.browser import BrowserClient, launch_chromium, run_server

OUTPUT_DIRECTORY = Path(__file__).with_name("pictures")
_ANIMATION_MILLISECONDS = 1_900


def take_screenshot(app: BrowserClient, width: int, delay_ms: int = 600) -> Image.Image:
    app.page.mouse.move(0, 0)
    app.page.wait_for_timeout(delay_ms)
    image = Image.open(io.BytesIO(app.page.screenshot())).convert("RGB")
    image = image.resize((width, width * image.height // image.width), Image.Resampling.LANCZOS)
    return image.quantize(255, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE)


def pause_animations(app: BrowserClient, milliseconds: int) -> None:
    app.page.evaluate(f"document.getAnimations().forEach((it) => (it.pause(), it.currentTime = {milliseconds}))")


def record_tour(app: BrowserClient) -> list[tuple[Image.Image, int]]:
    """Return each frame with its duration in milliseconds."""
    frames = [(take_screenshot(app, 1024), 2200)]
    app.press_keys("ArrowRight")
    for milliseconds in range(100, 1800, 100):
        pause_animations(app, milliseconds)
        frames.append((take_screenshot(app, 1024), 130))
    frames.append((take_screenshot(app, 1024), 1500))
    for keys in (["3"], ["2", "ArrowRight"], ["1", "ArrowRight", "ArrowRight"], ["ArrowRight"] * 4):
        app.press_keys(*keys)
        frames.append((take_screenshot(app, 1024, _ANIMATION_MILLISECONDS), 1800))
    for action in (
        lambda: app.go_to_page("Prune"),
        lambda: app.click_target(app.page.get_by_role("switch", name="Prune", exact=True)),
        lambda: app.press_keys("ArrowRight"),
    ):
        action()
        frames.append((take_screenshot(app, 1024), 1800))
    return frames


if __name__ == "__main__":
    OUTPUT_DIRECTORY.mkdir(exist_ok=True)
    with launch_chromium() as browser, run_server() as server:
        app = BrowserClient(browser, server.address, "?table=weather&panel=weights", size=(1440, 840))
        take_screenshot(app, 1440, _ANIMATION_MILLISECONDS).save(OUTPUT_DIRECTORY / "grow.png", optimize=True)
        tour = record_tour(BrowserClient(browser, server.address, size=(1366, 768)))
        (first_frame, *other_frames), durations = zip(*tour, strict=True)
        first_frame.save(
            OUTPUT_DIRECTORY / "tour.gif", save_all=True, append_images=other_frames, duration=list(durations), loop=0
        )
