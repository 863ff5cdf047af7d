'use strict';
// ID3 with Graphviz DOT output.
const { readFileSync } = require('node:fs');

const parseCsv = (path) =>
  readFileSync(path, 'utf8').split(/\r?\n/).filter(Boolean).map((line) => line.split(','));

const groupRows = (rows, column) => Map.groupBy(rows, (row) => row.at(column));

const getEntropy = (rows) =>
  groupRows(rows, -1).values()
    .map((group) => group.length / rows.length)
    .reduce((sum, probability) => sum - probability * Math.log2(probability), 0);

const getGain = (rows, column) =>
  groupRows(rows, column).values()
    .reduce((gain, group) => gain - (group.length / rows.length) * getEntropy(group), getEntropy(rows));

let nodeCount = 0;

function trainTree(rows, columns) {
  const classes = [...groupRows(rows, -1)].sort((a, b) => b[1].length - a[1].length);
  const node = { id: `n${nodeCount++}`, label: classes[0][0], edges: new Map() };
  if (classes.length === 1 || columns.length === 0) return node;
  node.column = columns.reduce((best, column) => (getGain(rows, column) > getGain(rows, best) ? column : best));
  const remaining = columns.filter((column) => column !== node.column);
  for (const [value, group] of groupRows(rows, node.column)) node.edges.set(value, trainTree(group, remaining));
  return node;
}

function classifyRow(node, row) {
  const child = node.edges.get(row[node.column]);
  return child ? classifyRow(child, row) : node.label;
}

function* generateDot(node, header) {
  const isLeaf = node.edges.size === 0;
  const label = JSON.stringify(isLeaf ? node.label : header[node.column]);
  yield `  ${node.id} [label=${label}, shape=${isLeaf ? 'box' : 'ellipse'}];`;
  for (const [value, child] of node.edges) {
    yield* generateDot(child, header);
    yield `  ${node.id} -> ${child.id} [label=${JSON.stringify(value)}];`;
  }
}

const [header, ...rows] = parseCsv(process.argv[2]);
const root = trainTree(rows, [...header.keys()].slice(0, -1));
const lines = process.argv[3]
  ? parseCsv(process.argv[3]).slice(1).map((row) => classifyRow(root, row))
  : ['digraph ID3 {', '  rankdir=TB;', ...generateDot(root, header), '}'];
console.log(lines.join('\n'));
