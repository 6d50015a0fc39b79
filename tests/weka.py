"""Weka's predictions from the cosines of pairs."""

import os
import subprocess
from pathlib import Path

import numpy as np

JAR = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))
CLASSES = {
    "logistic": "functions.Logistic",
    "simple-logistic": "functions.SimpleLogistic",
    "j48": "trees.J48",
    "naive-bayes": "bayes.NaiveBayes",
    "nearest": "lazy.IBk",
    "kstar": "lazy.KStar",
}


def weka_labels(method, training, test, sources, folder):
    labels = sorted({label for _, _, label in training})
    for name, rows in (("training", training), ("test", test)):
        lines = ["@relation pairs", *(f"@attribute c{n} numeric" for n in range(len(sources)))]
        lines += [f"@attribute label {{{','.join(labels)}}}", "@data"]
        columns = [_cosines(rows, source) for source in sources]
        for row, *values in zip(rows, *columns, strict=True):
            lines.append(",".join([*map(str, values), row[2]]))
        (folder / f"{name}.arff").write_text("\n".join(lines))
    command = ["java", "-cp", JAR, f"weka.classifiers.{CLASSES[method]}", "-p", "0"]
    command += ["-t", folder / "training.arff", "-T", folder / "test.arff"]
    fields = map(str.split, subprocess.check_output(command, text=True).splitlines())
    return [labels[int(f[2].split(":")[0]) - 1] for f in fields if f and f[0].isdigit()]


def _cosines(rows, source):
    heads, tails = (
        source.lookup([row[side] for row in rows]).matrix.astype(float) for side in (0, 1)
    )
    lengths = np.linalg.norm(heads, axis=1) * np.linalg.norm(tails, axis=1)
    return (heads * tails).sum(axis=1) / lengths
