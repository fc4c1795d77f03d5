"""Times the whole oddsmith process on one thread, file included, beside each plain baseline."""
import argparse
import json
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

WORKLOADS = Path(__file__).resolve().parent / "workloads"


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def baseline_rate(build: Path, name: str) -> float:
    report = output_of(build / "bench" / "bench_baselines", f"--benchmark_filter=^{name}$",
                       "--benchmark_format=json", "--benchmark_min_time=0.3")
    return float(json.loads(report)["benchmarks"][0]["items_per_second"])


def work_of(program: Path, result: Path) -> tuple[float, str]:
    """How many points, rolls or balls a result took, as its baseline counts them."""
    shown = json.loads(output_of(program, "show", result, "--format", "json", "--top", "1"))
    first = shown[0]
    if "sim_mean_balls" in first:
        return first["sim_games"] * first["sim_mean_balls"], "balls"
    if "sim_games" in first:
        return first["sim_games"] * first["sim_mean"], "rolls"
    points = re.findall(r"([\d,]+) points", output_of(program, "check", result))[-1]
    return float(points.replace(",", "")), "points"


def rate_text(rate: float) -> str:
    return f"{rate / 1e6:,.4g} M" if rate >= 1e6 else f"{rate:,.0f}"


def table_row(build: Path, name: str, simd: str, repeats: int) -> str:
    """The two are timed in turn, so that a slow spell of the machine hits both."""
    seconds, baselines = [], []
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder) / "result.h5"
        for _ in range(repeats):
            baselines.append(baseline_rate(build, name))
            result.unlink(missing_ok=True)
            start = time.perf_counter()
            output_of(build / "oddsmith", "run", WORKLOADS / f"{name}.toml", "-o", result,
                      "--threads", "1", "--simd", simd)
            seconds.append(time.perf_counter() - start)
        work, unit = work_of(build / "oddsmith", result)
    taken, baseline = statistics.median(seconds), statistics.median(baselines)
    return (f"| `{name}` | {taken:.3g} s | {rate_text(work / taken)} {unit} "
            f"| {rate_text(baseline)} | {work / taken / baseline:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench.sh", description=__doc__)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("workloads", nargs="*", help="default: all that have a baseline")
    parser.add_argument("--simd", default="auto", help="the instruction set of oddsmith")
    parser.add_argument("--repeats", type=int, default=5, help="runs to take the median of")
    options = parser.parse_intermixed_args()
    known = output_of(options.build / "bench" / "bench_baselines", "--benchmark_list_tests").split()
    if unknown := set(options.workloads) - set(known):
        parser.error(f"no baseline for {', '.join(unknown)}; there are {', '.join(known)}")
    print("| Workload | Time | oddsmith, a second | Baseline, a second | Ratio |")
    print("|---|--:|--:|--:|--:|")
    for name in options.workloads or known:
        print(table_row(options.build, name, options.simd, options.repeats), flush=True)


if __name__ == "__main__":
    main()
