# 决策树 ID3，参考《机器学习实战》
import csv
import sys
from math import log


def calcShannonEnt(dataSet):
    labelCounts = {}
    for featVec in dataSet:
        labelCounts[featVec[-1]] = labelCounts.get(featVec[-1], 0) + 1
    ent = 0.0
    for key in labelCounts:
        prob = labelCounts[key] / len(dataSet)
        ent -= prob * log(prob, 2)
    return ent


def splitDataSet(dataSet, axis, value):
    return [v[:axis] + v[axis + 1 :] for v in dataSet if v[axis] == value]


def chooseBestFeature(dataSet):
    baseEnt = calcShannonEnt(dataSet)
    bestGain, bestFeat = -1, 0
    for i in range(len(dataSet[0]) - 1):
        newEnt = 0.0
        for value in sorted({v[i] for v in dataSet}):
            sub = splitDataSet(dataSet, i, value)
            newEnt += len(sub) / len(dataSet) * calcShannonEnt(sub)
            infoGain = baseEnt - newEnt
            if infoGain > bestGain:
                bestGain, bestFeat = infoGain, i
    return bestFeat


def createTree(dataSet, labels):
    classList = [v[-1] for v in dataSet]
    if len(set(classList)) == 1 or len(dataSet[0]) == 1:
        return max(classList, key=classList.count)
    best = chooseBestFeature(dataSet)
    print("当前最优特征为：" + labels[best])
    tree = {labels[best]: {}}
    for value in sorted({v[best] for v in dataSet}):
        subLabels = labels[:best] + labels[best + 1 :]
        tree[labels[best]][value] = createTree(splitDataSet(dataSet, best, value), subLabels)
    return tree


if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8") as fr:
        labels, *dataSet = [r for r in csv.reader(fr) if r]
    print("myTree =", createTree(dataSet, labels[:-1]))
