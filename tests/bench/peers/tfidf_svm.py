"""usage: tfidf_svm.py CORPUS MODEL

Trains the most accurate fast peer, scikit-learn's SVM on TF-IDF of words and characters, with
svmtrain's search: four costs on five folds, calibration on the best, and a last fit on all rows.
To its advantage, the texts are vectorised once rather than in each fold.
"""

import pickle
import sys
import time
from pathlib import Path

import joblib
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_union
from sklearn.svm import LinearSVC

COSTS = [0.075, 0.15, 0.3, 0.6]  # doubling; svmtrain usually tries four or five
FOLDS = 5


def main(corpus: Path, model: Path) -> None:
    started = time.perf_counter()
    rows = [line.split("\t") for line in corpus.read_text(encoding="utf-8").split("\n")[1:-1]]
    labels = [int(label) for _, label, _ in rows]
    vectoriser = make_union(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True),
    )
    matrix = vectoriser.fit_transform([text for _, _, text in rows])
    svms = [LinearSVC(C=cost, class_weight="balanced") for cost in COSTS]
    with joblib.parallel_config("threading", n_jobs=-1):
        scores = [
            cross_val_predict(svm, matrix, labels, cv=FOLDS, method="decision_function")
            for svm in svms
        ]
    best = max(range(len(COSTS)), key=lambda i: average_precision_score(labels, scores[i]))
    calibration = LogisticRegression().fit(scores[best].reshape(-1, 1), labels)
    model.write_bytes(pickle.dumps((vectoriser, svms[best].fit(matrix, labels), calibration)))
    print(f"seconds\t{time.perf_counter() - started:.3f}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
