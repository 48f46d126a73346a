"""How long Cancel takes, at several moments of the work on a 24 MP layer."""

import time

from desktop import Dialog, interact
from harness import STIR, SWIRL, Status, new_image, note, photograph


def test_cancel_takes_under_a_quarter_of_a_second():
    _, source = new_image(photograph(1500, 1000).repeat(4, 0).repeat(4, 1))
    worst = 0
    for name, settings in (SWIRL, {}), (SWIRL, {"resolution": 1024}), (STIR, {"brushwork": 1.0}):
        for delay in 0, 0.1, 0.3, 0.6, 1.2:
            pressed = []

            def hand():
                dialog = Dialog(name)
                time.sleep(delay)
                pressed.append(time.monotonic())
                dialog.key("Escape")

            assert interact(name, source, hand, **settings)[0] == Status.CANCEL
            seconds = time.monotonic() - pressed[0]
            note(f"{name} {settings} after {delay} s: {1000 * seconds:.0f} ms")
            worst = max(worst, seconds)
    assert worst < 0.25
