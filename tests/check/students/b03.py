# 实验二：C4.5（连续值、缺失值处理）
import csv
import itertools
import sys
from math import log2


def dist(D):
    d = {}
    for x, w in D:
        d[x[-1]] = d.get(x[-1], 0) + w
    return d


def W(D):
    return sum(w for _, w in D)


def H(ws):
    s = sum(ws)
    return -sum(w / s * log2(w / s) for w in ws if w > 0)


def gain(K, parts):
    return H(dist(K).values()) - sum(W(p) / W(K) * H(dist(p).values()) for _, p in parts)


def divide(K, a):
    vs = sorted({x[a] for x, _ in K})
    if len(vs) < 2:
        return None
    if not cont[a]:
        return [("为 " + v, [e for e in K if e[0][a] == v]) for v in vs]
    cands = []
    for u, v in itertools.pairwise(vs):
        t = (u + v) / 2
        cands.append(
            [
                (f"≤ {round(t, 6)}", [e for e in K if e[0][a] <= t]),
                (f"> {round(t, 6)}", [e for e in K if e[0][a] > t]),
            ]
        )
    return max(cands, key=lambda p: gain(K, p))


def build(D, no, text):
    d = dist(D)
    best, best_r = None, -1
    for a in range(len(names) - 1) if len(d) > 1 else []:
        K = [e for e in D if e[0][a] != "?"]
        parts = divide(K, a)
        if parts:
            r = W(K) / W(D) * gain(K, parts) / H([W(p) for _, p in parts])
            if r > best_r:
                best, best_r = (a, K, parts), r
    if best is None:
        print(f"{no} {text} → 叶结点，类别：{max(d, key=d.get)}（权重 {W(D):.2f}）")
        return
    a, K, parts = best
    print(f"{no} {text} → 按【{names[a]}】划分，增益率 {best_r:.3f}")
    for i, (cond, p) in enumerate(parts, 1):
        # 缺失样本按比例进入各分支
        miss = [(x, w * W(p) / W(K)) for x, w in D if x[a] == "?"]
        build(p + miss, f"{no}.{i}", f"若 {names[a]} {cond}")


def isnum(s):
    try:
        float(s)
        return True
    except ValueError:
        return False


with open(sys.argv[1], encoding="utf-8") as f:
    names, *rows = [r for r in csv.reader(f) if r]
cont = [all(r[a] == "?" or isnum(r[a]) for r in rows) for a in range(len(names) - 1)] + [False]
rows = [[float(v) if c and v != "?" else v for v, c in zip(r, cont, strict=False)] for r in rows]
print(f"读入样本 {len(rows)} 条，缺失值 {sum(r.count('?') for r in rows)} 个")
build([(r, 1.0) for r in rows], "1", "根结点")
print("决策树构建完毕！")
