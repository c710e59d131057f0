"""Small simulated cases, and reading back what a run wrote."""

from pathlib import Path

import pandas as pd

ORRS = (0, 30, 6, 21, 12, 45, 3, 39, 18, 9, 48, 15)  # in no order that the code gives away


def cohort_cases(count=5, name="cases.csv"):
    rows = [f"SIM-{n},SIM-disease,SIM-drug-{n},{ORRS[n % 12]},{n:03},yes" for n in range(count)]
    Path(name).write_text("\n".join(["target_id,disease,drug,observed_orr_pct,code,simulated", *rows, ""]))
    return name


def command(adapter, cases="cases.csv", level="cohort", output="out.csv"):
    return ["run", level, "--adapter", adapter, "--cases", str(cases), "--output", output]


def changed(arguments, flag, value):
    """A command with another value for one of its flags, or with the flag added."""
    at = arguments.index(flag) if flag in arguments else len(arguments)
    return [*arguments[:at], flag, value, *arguments[at + 2 :]]


def written(name="out.csv"):
    return pd.read_csv(name, dtype=str, keep_default_na=False)
