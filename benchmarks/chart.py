"""Draw docs/benchmarks.svg from the first table of docs/benchmarks.md, so that the figures stand once."""

import re
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

DOCS = Path(__file__).parent.parent / "docs"
COLOURS = ("#c9ced6", "#8fa3bf", "#2f6fb5", "#123a66")
ROWS = ("Embedder off", "Fast, fitted without this set", "Fast", "Thorough")


def main() -> None:
    table = re.search(r"(?:^\|.*\n)+", (DOCS / "benchmarks.md").read_text(encoding="utf-8"), re.MULTILINE)[0]
    header, *rows = ([cell.strip(" *") for cell in line.split("|")[1:-1]] for line in table.splitlines())
    cells = {label: values for label, *values in rows}
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "cingulum", "font.family": "sans-serif"})
    figure, axes = plt.subplots(figsize=(9, 3.6), layout="constrained")
    places = np.arange(len(header) - 1)
    for number, (label, colour) in enumerate(zip(ROWS, COLOURS, strict=True)):
        bars = axes.bar(places + (number - 1.5) * 0.2, list(map(float, cells[label])), 0.19, label=label, color=colour)
        axes.bar_label(bars, fmt="%.2f", fontsize=8)
    axes.set_xticks(places, [f"{name}\n{measure}" for name, measure in zip(header[1:], cells["Measure"], strict=True)])
    axes.set_ylim(0, 1)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=len(ROWS), frameon=False)
    figure.savefig(DOCS / "benchmarks.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
