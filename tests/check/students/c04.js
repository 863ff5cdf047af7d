// CART classifier for numeric features
const fs = require('node:fs');

function readTable(path) {
  return fs.readFileSync(path, 'utf8').split(/\r?\n/).filter((line) => line.trim()).map((line) => line.split(','));
}

function countLabels(samples) {
  return [...Map.groupBy(samples, (sample) => sample.label)].map(([label, group]) => ({ label, count: group.length }));
}

function computeGini(samples) {
  return countLabels(samples).reduce((impurity, { count }) => impurity - (count / samples.length) ** 2, 1);
}

function findBestSplit(samples) {
  let best = null;
  for (let feature = 0; feature < samples[0].values.length; feature++) {
    const values = [...new Set(samples.map((sample) => sample.values[feature]))].sort((a, b) => a - b);
    for (let index = 1; index < values.length; index++) {
      const threshold = (values[index - 1] + values[index]) / 2;
      const left = samples.filter((sample) => sample.values[feature] < threshold);
      const right = samples.filter((sample) => sample.values[feature] >= threshold);
      const weight = left.length / samples.length;
      const impurity = weight * computeGini(left) + weight * computeGini(right);
      if (best === null || impurity < best.impurity) best = { feature, threshold, left, right, impurity };
    }
  }
  return best;
}

function buildTree(samples) {
  const counts = countLabels(samples).toSorted((a, b) => b.count - a.count);
  const split = counts.length > 1 ? findBestSplit(samples) : null;
  if (split === null) return { label: counts[0].label };
  return { ...split, left: buildTree(split.left), right: buildTree(split.right) };
}

function printNode(node, names, indent) {
  if ('label' in node) {
    console.log(`${indent}return "${node.label}";`);
    return;
  }
  console.log(`${indent}if (${names[node.feature]} < ${Number(node.threshold.toPrecision(12))}) {`);
  printNode(node.left, names, indent + '  ');
  console.log(`${indent}} else {`);
  printNode(node.right, names, indent + '  ');
  console.log(`${indent}}`);
}

function predictLabel(node, values) {
  if ('label' in node) return node.label;
  return predictLabel(values[node.feature] < node.threshold ? node.left : node.right, values);
}

const [trainPath, casesPath] = process.argv.slice(2);
const [header, ...rows] = readTable(trainPath);
const tree = buildTree(rows.map((row) => ({ values: row.slice(0, -1).map(Number), label: row.at(-1) })));
if (casesPath) {
  for (const row of readTable(casesPath).slice(1)) console.log(predictLabel(tree, row.map(Number)));
} else {
  console.log(`// trained on ${rows.length} samples`);
  console.log(`function predictClass(${header.slice(0, -1).join(', ')}) {`);
  printNode(tree, header, '  ');
  console.log('}');
}
