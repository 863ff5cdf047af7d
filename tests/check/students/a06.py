# ML lab 2: C4.5
# paste the output into graphviz online to see the picture
import csv
import math
import sys

with open(sys.argv[1], encoding="utf-8", newline="") as f:
    dataSet = [line for line in csv.reader(f) if line]
labels = dataSet.pop(0)
isCont = []
for j in range(len(labels) - 1):
    try:
        col = [float(x[j]) for x in dataSet]
        for x, v in zip(dataSet, col, strict=False):
            x[j] = v
        isCont.append(True)
    except ValueError:
        isCont.append(False)


def calcEnt(items):
    e = 0.0
    for c in sorted(set(items)):
        p = items.count(c) / len(items)
        e -= p * math.log(p, 2)
    return e


def calcGain(data, subsets):
    g = calcEnt([x[-1] for x in data])
    for s in subsets:
        g -= len(s) / len(data) * calcEnt([x[-1] for x in s])
    return g


def chooseBestFeature(data):
    bestRatio = 1e-9
    best = None
    for j in range(len(labels) - 1):
        vals = sorted({x[j] for x in data})
        if len(vals) == 1:
            continue
        if isCont[j]:
            gain = -1
            for k in range(len(vals) - 1):
                mid = (vals[k] + vals[k + 1]) / 2
                two = [[x for x in data if x[j] <= mid], [x for x in data if x[j] > mid]]
                g = calcGain(data, two)
                if g > gain:
                    gain, subsets = g, two
                    edges = ["<=" + str(round(mid, 6)), ">" + str(round(mid, 6))]
        else:
            subsets = [[x for x in data if x[j] == v] for v in vals]
            edges = vals
            gain = calcGain(data, subsets)
        splitInfo = calcEnt([x[j] for x in data])
        if gain / splitInfo > bestRatio:
            bestRatio = gain / splitInfo
            best = (j, edges, subsets)
    return best


nodeCount = 0


def createTree(data):
    global nodeCount
    me = "n" + str(nodeCount)
    nodeCount += 1
    classList = [x[-1] for x in data]
    best = chooseBestFeature(data) if len(set(classList)) > 1 else None
    if best is None:
        print(f'  {me} [label="{max(classList, key=classList.count)}", shape=box];')
        return me
    j, edges, subsets = best
    print(f'  {me} [label="{labels[j]}"];')
    for e, s in zip(edges, subsets, strict=False):
        child = createTree(s)
        print(f'  {me} -> {child} [label="{e}"];')
    return me


print("digraph Tree {")
createTree(dataSet)
print("}")
