// CART decision tree - prints the model as code
const fs = require('fs');

const lines = fs.readFileSync(process.argv[2], 'utf8').split(/\r?\n/).filter(l => l.trim() !== '');
const header = lines[0].split(',');
const target = header.length - 1;
const data = lines.slice(1).map(l => l.split(','));
const isNumeric = header.map((_, c) => c < target && data.every(r => !isNaN(Number(r[c]))));
data.forEach(r => isNumeric.forEach((num, c) => { if (num) r[c] = Number(r[c]); }));

function tally(rows) {
  const m = new Map();
  for (const r of rows) m.set(r[target], (m.get(r[target]) || 0) + 1);
  return m;
}

function gini(rows) {
  let g = 1;
  for (const n of tally(rows).values()) g -= (n / rows.length) ** 2;
  return g;
}

function candidates(rows, c) {
  const values = [...new Set(rows.map(r => r[c]))].sort();
  if (!isNumeric[c]) return values;
  return values.slice(1).map((v, i) => (values[i] + v) / 2);
}

function build(rows) {
  const counts = tally(rows);
  let best = null;
  if (counts.size > 1) {
    for (let c = 0; c < target; c++) {
      for (const v of candidates(rows, c)) {
        const test = r => (isNumeric[c] ? r[c] <= v : r[c] === v);
        const left = rows.filter(test);
        const right = rows.filter(r => !test(r));
        if (left.length === 0 || right.length === 0) continue;
        const cost = (left.length * gini(left) + right.length * gini(right)) / rows.length;
        if (best === null || cost < best.cost) best = { c, v, cost, left, right };
      }
    }
  }
  if (best === null) {
    const [label] = [...counts].sort((a, b) => b[1] - a[1])[0];
    return { label, n: rows.length };
  }
  return { c: best.c, v: best.v, left: build(best.left), right: build(best.right) };
}

function emit(node, pad) {
  if ('label' in node) {
    console.log(`${pad}return "${node.label}"; // ${node.n} rows`);
    return;
  }
  const cond = isNumeric[node.c] ? `<= ${node.v}` : `=== "${node.v}"`;
  console.log(`${pad}if (row["${header[node.c]}"] ${cond}) {`);
  emit(node.left, pad + '  ');
  console.log(`${pad}} else {`);
  emit(node.right, pad + '  ');
  console.log(`${pad}}`);
}

console.log('function predict(row) {');
emit(build(data), '  ');
console.log('}');
