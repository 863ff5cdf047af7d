import os
import platform
import sys

from benchmarks import commands, concurrency, experiments, fitting, homework, reading, saving, stepping
from explorer.engine.warm_up import load_compiled_code

BENCHMARKS = {
    "fit": fitting.benchmark_fit,
    "cart": fitting.benchmark_cart,
    "subsets": fitting.benchmark_subsets,
    "rules": fitting.benchmark_rules,
    "scale": fitting.benchmark_scaling,
    "ccp": fitting.benchmark_cost_complexity,
    "repeats": experiments.benchmark_repeats,
    "read": reading.benchmark_csv_reading,
    "step": stepping.benchmark_stepping,
    "start": stepping.benchmark_startup,
    "crowd": concurrency.benchmark_concurrent_clients,
    "memory": concurrency.benchmark_upload_memory,
    "pages": stepping.benchmark_pages,
    "share": saving.benchmark_static_pages,
    "launch": commands.benchmark_launch,
    "commands": commands.benchmark_commands,
    "homework": homework.benchmark_homework,
}

if unknown_names := set(sys.argv[1:]) - set(BENCHMARKS):
    sys.exit(f"There is no benchmark {unknown_names.pop()}. Choose from {', '.join(BENCHMARKS)}.")
load_compiled_code()
print(f"{os.process_cpu_count()} cores, {platform.machine()}, {platform.system()}, Python {platform.python_version()}")
for name in sys.argv[1:] or BENCHMARKS:
    BENCHMARKS[name]()
