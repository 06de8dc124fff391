"""python run.py benchmark [library] [browser]: each piece of work beside its peer, as Markdown."""

import sys
from importlib import import_module

print("| Work | Case | knnviz | Peer | Ratio | Target | Met |\n|---|---|--:|---|--:|---|---|")
for part in sys.argv[1:] or ["library", "browser"]:
    for work, case, peer, ours, theirs, target, met in import_module(f"benchmarks.{part}").rows():
        ratio = (
            f"{theirs / ours:.1f}× faster" if ours < theirs else f"{ours / theirs:.2f}× the time"
        )
        verdict = "" if not target else "yes" if met else "**no**"
        times = f"{ours * 1000:,.0f} ms | {peer}, {theirs * 1000:,.0f} ms"
        print(
            f"| {work} | {case} | {times} | {ratio} | {target} | {verdict} |",
            flush=True,
        )
