"""Small simulated cases, and reading back what a run wrote."""

from pathlib import Path

import pandas as pd


def cohort_cases(count=5, name="cases.csv"):
    rows = [f"SIM-{n},SIM-disease,SIM-drug-{n},{3 * n % 50},{n:03},yes" for n in range(count)]
    Path(name).write_text("\n".join(["target_id,disease,drug,observed_orr_pct,code,simulated", *rows, ""]))
    return name


def command(adapter, cases="cases.csv", level="cohort", output="out.csv"):
    return ["run", level, "--adapter", adapter, "--cases", str(cases), "--output", output]


def written(name="out.csv"):
    return pd.read_csv(name, dtype=str, keep_default_na=False)
