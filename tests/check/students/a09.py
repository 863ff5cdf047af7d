import csv
import math
import sys
from collections import Counter, deque


class C45:
    def __init__(self, path):
        with open(path, encoding="utf-8", newline="") as f:
            table = [r for r in csv.reader(f) if r]
        self.names, self.data = table[0], table[1:]
        self.numeric = set()
        for a in range(len(self.names) - 1):
            try:
                nums = [float(r[a]) for r in self.data]
            except ValueError:
                continue
            self.numeric.add(a)
            for r, x in zip(self.data, nums, strict=False):
                r[a] = x

    def info(self, counts):
        n = sum(counts)
        return -sum(c / n * math.log2(c / n) for c in counts)

    def entropy(self, rows):
        return self.info(Counter(r[-1] for r in rows).values())

    def gain(self, rows, groups):
        return self.entropy(rows) - sum(len(g) / len(rows) * self.entropy(g) for g in groups.values())

    def split(self, rows, a):
        vals = sorted({r[a] for r in rows})
        if len(vals) < 2:
            return None
        if a not in self.numeric:
            return {"== " + v: [r for r in rows if r[a] == v] for v in vals}
        cuts = []
        for i in range(len(vals) - 1):
            t = (vals[i] + vals[i + 1]) / 2
            cuts.append({f"<= {t:.4f}": [r for r in rows if r[a] <= t], f"> {t:.4f}": [r for r in rows if r[a] > t]})
        return max(cuts, key=lambda groups: self.gain(rows, groups))

    def choose(self, rows, attrs):
        best, best_ratio = None, 1e-9
        for a in attrs:
            groups = self.split(rows, a)
            if groups is None:
                continue
            ratio = self.gain(rows, groups) / self.info([len(g) for g in groups.values()])
            if ratio > best_ratio:
                best, best_ratio = (a, groups, ratio), ratio
        return best

    def run(self):
        queue = deque([(0, 0, self.data, list(range(len(self.names) - 1)))])
        next_id = 1
        while queue:
            node, level, rows, attrs = queue.popleft()
            counts = Counter(r[-1] for r in rows)
            print("Node", node, f"(Level {level})")
            for c in sorted(counts):
                print("Count of", c, "=", counts[c])
            best = self.choose(rows, attrs) if len(counts) > 1 else None
            if best is None:
                print("Reached leaf node, class =", counts.most_common(1)[0][0])
            else:
                a, groups, ratio = best
                print("Splitting on feature", self.names[a], f"with gain ratio {ratio:.4f}")
                remaining = [b for b in attrs if b != a]
                for test, subset in groups.items():
                    print("   if", self.names[a], test, "go to node", next_id)
                    queue.append((next_id, level + 1, subset, remaining))
                    next_id += 1
            print()
        print("Done.", next_id, "nodes in total.")


if __name__ == "__main__":
    C45(sys.argv[1]).run()
