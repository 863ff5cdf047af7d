# Praktikum CART (indeks Gini)
import csv
import itertools
import sys
from collections import Counter


def gini(data):
    return 1 - sum((n / len(data)) ** 2 for n in Counter(b[-1] for b in data).values())


def kandidat(data, k):
    nilai = sorted({b[k] for b in data})
    if isinstance(nilai[0], float):
        return [(a + b) / 2 for a, b in itertools.pairwise(nilai)]
    return nilai if len(nilai) > 1 else []


def cocok(x, v):
    return x <= v if isinstance(v, float) else x == v


def cari_split(data):
    terbaik, minimum = None, 2
    for k in range(len(kolom) - 1):
        for v in kandidat(data, k):
            kiri = [b for b in data if cocok(b[k], v)]
            kanan = [b for b in data if not cocok(b[k], v)]
            g = (len(kiri) * gini(kiri) + len(kanan) * gini(kanan)) / len(data)
            if g < minimum:
                terbaik, minimum = (k, v, kiri, kanan), g
    return terbaik


with open(sys.argv[1], encoding="utf-8") as f:
    kolom, *dataset = [b for b in csv.reader(f) if b]
for k in range(len(kolom) - 1):
    try:
        angka = [float(b[k]) for b in dataset]
    except ValueError:
        continue
    for b, x in zip(dataset, angka, strict=False):
        b[k] = x

FORMAT = "| {:>4} | {:<26} | {:>4} | {:>5} | {:>3} | {:<10} |"
print(FORMAT.format("Node", "Pertanyaan", "Ya", "Tidak", "n", "Keputusan"))
print("-" * 71)
antrian, benar = [dataset], 0
for i, data in enumerate(antrian):
    split = cari_split(data) if gini(data) > 0 else None
    if split is None:
        kelas, n = Counter(b[-1] for b in data).most_common(1)[0]
        benar += n
        print(FORMAT.format(i, "(daun)", "-", "-", len(data), kelas))
    else:
        k, v, kiri, kanan = split
        tanya = f"{kolom[k]} <= {round(v, 6)}" if isinstance(v, float) else f"{kolom[k]} = {v}"
        print(FORMAT.format(i, tanya, len(antrian), len(antrian) + 1, len(data), "-"))
        antrian += [kiri, kanan]
print(f"\nAkurasi data latih: {100 * benar / len(dataset):.1f}%")
