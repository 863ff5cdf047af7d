# Tugas 3 Pembelajaran Mesin - Pohon Keputusan ID3
import csv
import math
import sys


def entropi(data):
    jumlah = {}
    for baris in data:
        jumlah[baris[-1]] = jumlah.get(baris[-1], 0) + 1
    return sum(-n / len(data) * math.log2(n / len(data)) for n in jumlah.values())


def pisah(data, kolom):
    bagian = {}
    for baris in data:
        bagian.setdefault(baris[kolom], []).append(baris)
    return bagian


def hitung_gain(data, kolom):
    sisa = 0
    for sub in pisah(data, kolom).values():
        sisa += len(sub) / len(data) * entropi(sub)
    return entropi(data) - sisa


def id3(data, atribut):
    kelas = [b[-1] for b in data]
    if len(set(kelas)) == 1:
        return kelas[0]
    if not atribut:
        return max(kelas, key=kelas.count)
    terbaik = max(atribut, key=lambda k: hitung_gain(data, k))
    atribut.remove(terbaik)
    cabang = {}
    for nilai, sub in pisah(data, terbaik).items():
        cabang[nilai] = id3(sub, atribut)
    return (terbaik, cabang)


def aturan(pohon, syarat):
    if isinstance(pohon, str):
        return [(syarat, pohon)]
    hasil = []
    for nilai, anak in pohon[1].items():
        hasil += aturan(anak, [*syarat, judul[pohon[0]] + " adalah " + nilai])
    return hasil


with open(sys.argv[1], encoding="utf-8") as f:
    judul, *data = [b for b in csv.reader(f) if b]
print("Jumlah data latih :", len(data))
print(f"Entropi total     : {entropi(data):.4f}")
print("\n===== ATURAN YANG TERBENTUK =====")
semua = aturan(id3(data, list(range(len(judul) - 1))), [])
for i, (syarat, kelas) in enumerate(semua, 1):
    print(f"R{i}: JIKA {' DAN '.join(syarat) or 'apa saja'} MAKA {judul[-1]} = {kelas}")
print("Total ada", len(semua), "aturan.")
