"""The table that the benchmark prints. Every ratio is ours to the peer's, so lower is better."""


def _row(work, ours, peer, peer_figure, ratio, goal):
    print(f"  {work:42}{ours:>11}   {peer:26}{peer_figure:>11}{ratio:>8}   {goal}".rstrip(), flush=True)


def _figure(value, unit):
    return f"{value:.0f} {unit}" if abs(value) >= 100 else f"{value:.3g} {unit}"


def _verdict(met, goal):
    return f"{'met' if met else 'MISSED'}: {goal}"


def heading(name, title, place):
    print(f"\n{name} ({place}): {title}")
    _row("work", "rdmad", "beside", "", "ratio", "goal")


def note(text):
    print(f"  {text}", flush=True)


def compare(work, ours, peer, peer_figure, unit="ms", *, at_most=None, under=None):
    """The goal is a ratio `at_most`, or a figure `under`."""
    ratio = ours / peer_figure if peer_figure else None
    goal = ""
    if at_most:
        goal = _verdict(ours <= at_most * peer_figure, f"ratio at most {at_most:g}")
    elif under:
        goal = _verdict(ours < under, f"under {_figure(under, unit)}")
    _row(work, _figure(ours, unit), peer, _figure(peer_figure, unit), "-" if ratio is None else f"{ratio:.2f}", goal)
