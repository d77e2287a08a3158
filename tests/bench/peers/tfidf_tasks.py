"""usage: tfidf_tasks.py < ROWS > PREDICTIONS

What a researcher tries first on a new task: scikit-learn's SVM on TF-IDF of word 1-2-grams and
character 2-5-grams, with balanced classes, and its cost chosen on three folds of the training rows.
ROWS has the columns id, fold, raw, and label or label.*. Each fold is predicted from all other
rows; a row without a fold is only trained on. Thresholds stay at 0.
"""

import re
import sys

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_union
from sklearn.svm import LinearSVC

COSTS = [0.1, 0.3, 1]


def unescaped(cell: str) -> str:
    return re.sub(r"\\(.)", lambda escape: "\\" if escape[1] == "\\" else " ", cell)


def predict(training: csr_matrix, labels: np.ndarray, test: csr_matrix) -> np.ndarray:
    known = labels != ""
    if len(set(labels[known])) == 1:
        return np.full(test.shape[0], labels[known][0])
    binary = set(labels[known]) == {"0", "1"}
    search = GridSearchCV(
        LinearSVC(class_weight="balanced", random_state=1),
        {"C": COSTS},
        scoring="f1" if binary else "f1_macro",
        cv=StratifiedKFold(3, shuffle=True, random_state=1),
    )
    search.fit(training[known], labels[known].astype(int if binary else str))
    return search.predict(test).astype(str)


def main() -> None:
    names, *rows = (line.rstrip("\n").split("\t") for line in sys.stdin)
    columns = dict(zip(names, np.array(rows, dtype=object).T, strict=True))
    heads = [name for name in names if name.startswith("label")]
    print("id", *heads, *(head.replace("label", "prediction", 1) for head in heads), sep="\t")
    answers: dict[int, tuple[str, ...]] = {}
    for fold in sorted(set(columns["fold"]) - {""}):
        tested = columns["fold"] == fold
        vectoriser = make_union(
            TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
            TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True),
        )
        training = vectoriser.fit_transform([unescaped(text) for text in columns["raw"][~tested]])
        test = vectoriser.transform([unescaped(text) for text in columns["raw"][tested]])
        predictions = [predict(training, columns[head][~tested], test) for head in heads]
        answers |= dict(zip(np.flatnonzero(tested), zip(*predictions, strict=True), strict=True))
    for row in sorted(answers):
        print(columns["id"][row], *(columns[head][row] for head in heads), *answers[row], sep="\t")


if __name__ == "__main__":
    main()
