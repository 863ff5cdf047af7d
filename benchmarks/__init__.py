"""Speed, measured as ratios within one run. `make bench` prints the tables of docs/performance.md."""
