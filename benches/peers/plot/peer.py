"""peer.py METHOD IN.csv OUT.png: the picture that `ballstorm view` draws, by pandas and matplotlib."""

import sys

import matplotlib

matplotlib.use("Agg")
import matplotlib.pyplot as plt
import pandas as pd

method, source, target = sys.argv[1:]
table = pd.read_csv(source)
figure = plt.figure(figsize=(19.2, 10.8), dpi=100, facecolor="#10121c")
axes = figure.add_axes((0, 0, 1, 1), aspect="equal", xlim=(0, 1920), ylim=(0, 1080))
axes.axis("off")
points_a_pixel = 72 / 100
if method == "points":
    # matplotlib's fastest way: one marker, drawn once and stamped. It has one size and one colour.
    axes.plot(table.x, table.y, "o", markersize=points_a_pixel, markeredgewidth=0)
elif method == "sizes":
    axes.scatter(table.x, table.y, s=(2 * table.r * points_a_pixel) ** 2, linewidths=0)
else:
    axes.scatter(table.x, table.y, s=(2 * table.r * points_a_pixel) ** 2, c=table.heat, linewidths=0)
figure.savefig(target)
