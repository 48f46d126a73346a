"""Takes the manual's pictures of the two dialogs. docs/make-screenshots.sh runs it."""

import subprocess

import numpy as np
from desktop import Dialog, interact, screen
from harness import SAMPLE, STIR, SWIRL, new_image, photograph


def photograph_dialog(name, file, points=()):
    def hand():
        dialog = Dialog(name)
        dialog.left = dialog.top = 0
        dialog.height, dialog.width = screen().shape[:2]
        dialog.wait_for_rest()
        if points:
            dialog.drag(*points)
            dialog.wait_for_rest()
        subprocess.run(["import", "-window", dialog.window, "-quality", "85", "-sampling-factor",
                        "1x1", SAMPLE.parent / "pictures" / file], check=True)
        dialog.key("alt+o")

    interact(name, new_image(photograph(3000, 2000))[1], hand)


def test_van_gogh_swirl():
    photograph_dialog(SWIRL, "van-gogh-swirl.jpg")


def test_stir_paint():
    wave = [(0.2 + 0.3 * t, 0.33 + 0.07 * np.sin(6 * t)) for t in np.linspace(0, 1, 50)]
    photograph_dialog(STIR, "stir-paint.jpg", wave)
