// CART classifier
const fs = require('fs');

const text = fs.readFileSync(process.argv[2], 'utf8');
const [names, ...raw] = text.trim().split(/\r?\n/).map(line => line.split(','));
const y = names.length - 1;
const isNum = names.map((_, j) => j < y && raw.every(r => r[j] !== '' && !isNaN(r[j])));
const samples = raw.map(r => r.map((v, j) => (isNum[j] ? Number(v) : v)));

function counts(rows) {
  const c = {};
  rows.forEach(r => { c[r[y]] = (c[r[y]] || 0) + 1; });
  return c;
}

const gini = rows => Object.values(counts(rows)).reduce((g, n) => g - (n / rows.length) ** 2, 1);

function findSplit(rows) {
  let best = null;
  for (let j = 0; j < y; j++) {
    const vals = [...new Set(rows.map(r => r[j]))].sort();
    const points = isNum[j] ? vals.slice(1).map((v, i) => (v + vals[i]) / 2) : vals;
    for (const p of points) {
      const test = r => (isNum[j] ? r[j] < p : r[j] === p);
      const left = rows.filter(test);
      const right = rows.filter(r => !test(r));
      if (!left.length || !right.length) continue;
      const cost = (left.length * gini(left) + right.length * gini(right)) / rows.length;
      if (!best || cost < best.cost) best = { j, p, left, right, cost };
    }
  }
  return best;
}

function grow(rows, depth, side) {
  const s = gini(rows) > 0 ? findSplit(rows) : null;
  const start = '..'.repeat(depth) + side;
  if (!s) {
    const c = counts(rows);
    console.log(`${start}[${Object.keys(c).reduce((a, b) => (c[b] > c[a] ? b : a))}]`, JSON.stringify(c));
    return 1;
  }
  const q = isNum[s.j] ? `< ${+s.p.toFixed(6)}` : `== ${s.p}`;
  console.log(`${start}(${names[s.j]} ${q}) cost=${s.cost.toFixed(3)}`);
  return grow(s.left, depth + 1, 'T-> ') + grow(s.right, depth + 1, 'F-> ');
}

console.log('leaves:', grow(samples, 0, ''));
