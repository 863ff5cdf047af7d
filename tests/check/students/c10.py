import csv
import sys
import xml.etree.ElementTree as ET
from math import log2


def readData(path):
    with open(path, encoding="utf-8", newline="") as file:
        return [line for line in csv.reader(file) if line]


def countClasses(data):
    counts = {}
    for row in data:
        counts[row[-1]] = counts.get(row[-1], 0) + 1
    return counts


def calcEntropy(data):
    entropy = 0.0
    for count in countClasses(data).values():
        probability = count / len(data)
        entropy = -probability * log2(probability)
    return entropy


def splitData(data, index, value):
    # Select the rows matching value and drop the column at index.
    return [row[:index] + row[index + 1 :] for row in data if row[index] == value]


def chooseAttribute(data):
    gains = []
    for index in range(len(data[0]) - 1):
        remainder = 0.0
        for value in sorted({row[index] for row in data}):
            subset = splitData(data, index, value)
            remainder += len(subset) / len(data) * calcEntropy(subset)
        gains.append(calcEntropy(data) - remainder)
    return gains.index(max(gains))


def createTree(parent, data, names):
    counts = countClasses(data)
    if len(counts) == 1 or len(names) == 0:
        ET.SubElement(parent, "leaf").text = max(counts, key=counts.get)
        return
    index = chooseAttribute(data)
    node = ET.SubElement(parent, "node", attribute=names[index])
    for value in sorted({row[index] for row in data}):
        branch = ET.SubElement(node, "branch", value=value)
        createTree(branch, splitData(data, index, value), names[:index] + names[index + 1 :])


def classifyCase(element, case, fallback):
    if element.tag == "leaf":
        return element.text
    for branch in element:
        if branch.get("value") == case[element.get("attribute")]:
            return classifyCase(branch[0], case, fallback)
    return fallback


header, *dataset = readData(sys.argv[1])
document = ET.Element("tree", target=header[-1])
createTree(document, dataset, header[:-1])
if len(sys.argv) < 3:
    ET.indent(document)
    print(ET.tostring(document, encoding="unicode"))
else:
    classCounts = countClasses(dataset)
    for values in readData(sys.argv[2])[1:]:
        print(classifyCase(document[0], dict(zip(header, values, strict=False)), max(classCounts, key=classCounts.get)))
