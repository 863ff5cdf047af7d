// ID3 - homework 2
const fs = require('fs');

const lines = fs.readFileSync(process.argv[2], 'utf8').split(/\r?\n/).filter(l => l.trim());
const [header, ...data] = lines.map(l => l.split(','));
const target = header.length - 1;

function groupBy(rows, col) {
  const groups = new Map();
  for (const r of rows) {
    if (!groups.has(r[col])) groups.set(r[col], []);
    groups.get(r[col]).push(r);
  }
  return groups;
}

function entropy(rows) {
  let h = 0;
  for (const g of groupBy(rows, target).values()) {
    const p = g.length / rows.length;
    h -= p * Math.log2(p);
  }
  return h;
}

function gain(rows, col) {
  let rest = 0;
  for (const g of groupBy(rows, col).values()) rest += g.length / rows.length * entropy(g);
  return entropy(rows) - rest;
}

function majority(rows) {
  return [...groupBy(rows, target)].sort((a, b) => b[1].length - a[1].length)[0][0];
}

function id3(rows, cols) {
  if (entropy(rows) === 0) return { type: 'leaf', answer: rows[0][target] };
  if (cols.length === 0) return { type: 'leaf', answer: majority(data) };
  const best = cols.reduce((a, b) => (gain(rows, b) > gain(rows, a) ? b : a));
  const options = [];
  for (const [value, g] of groupBy(rows, best)) {
    options.push({ when: value, next: id3(g, cols.filter(c => c !== best)) });
  }
  return { type: 'question', ask: header[best], options };
}

console.log(`Loaded ${data.length} rows, columns:`, header);
console.dir(id3(data, [...Array(target).keys()]), { depth: null });
