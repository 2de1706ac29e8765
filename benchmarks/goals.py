"""The leads over its peers that regviz aims for."""

FIRST_SCREEN = 15  # a frame of λ or C, over the usual demo
FIRST_SCREEN_NOISE = 10
ANY_DRAG = 3
TAB_CHANGE = 1 / 5  # it may take five of the demo's frames
ANY_WAIT = 2  # over the best peer


def judged(lead, goal):
    return f"{lead:.1f}× ({'meets' if lead >= goal else 'misses'} {goal:g}×)"
