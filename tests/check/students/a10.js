const fs = require("fs");

function readCsv(path) {
  const rows = fs.readFileSync(path, "utf8").trim().split(/\r?\n/).map((line) => line.split(","));
  return { columns: rows[0], samples: rows.slice(1) };
}

const labelOf = (sample) => sample[sample.length - 1];

function groupBy(samples, keyFn) {
  const groups = new Map();
  samples.forEach((s) => {
    const key = keyFn(s);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(s);
  });
  return groups;
}

function entropy(samples) {
  return [...groupBy(samples, labelOf).values()]
    .map((g) => g.length / samples.length)
    .reduce((sum, p) => sum - p * Math.log2(p), 0);
}

function informationGain(samples, attr) {
  const groups = [...groupBy(samples, (s) => s[attr]).values()];
  const averageEntropy = groups.reduce((sum, g) => sum + entropy(g), 0) / groups.length;
  return entropy(samples) - averageEntropy;
}

function id3(samples, attrs, columns) {
  const classes = [...groupBy(samples, labelOf)].sort((a, b) => b[1].length - a[1].length);
  if (classes.length === 1 || attrs.length === 0) {
    return { type: "leaf", result: classes[0][0], samples: samples.length };
  }

  let bestAttr = attrs[0];
  for (const attr of attrs) {
    if (informationGain(samples, attr) > informationGain(samples, bestAttr)) bestAttr = attr;
  }

  const others = attrs.filter((a) => a !== bestAttr);
  const branches = [];
  for (const [value, subset] of groupBy(samples, (s) => s[bestAttr])) {
    branches.push({ value, child: id3(subset, others, columns) });
  }
  return { type: "decision", attribute: columns[bestAttr], branches };
}

const depth = (t) => (t.type === "leaf" ? 0 : 1 + Math.max(...t.branches.map((b) => depth(b.child))));

const { columns, samples } = readCsv(process.argv[2]);
console.log("Features:", columns.slice(0, -1));
const tree = id3(samples, [...columns.keys()].slice(0, -1), columns);
console.log("Trained model: " + JSON.stringify(tree, null, 2));
console.log("Tree depth:", depth(tree));
