#!/usr/bin/env bats
# The calls are those of tsvexport(1). Each tool writes the ids and texts back, and they must
# equal what went in.
load ../cli/common

export_as() {
    normalize "$ROOT/tests/data/awkward.jsonl" "$SAMPLE" | umustats >features.tsv
    tsvexport --to tsv --columns id,raw features.tsv >expected
    tsvexport --to "$@" features.tsv >"features.$1"
}

came_back() {
    normalize "$@" | tsvexport --to tsv --columns id,raw | diff expected -
}

@test "pandas reads the CSV" {
    export_as csv --exact
    "$PYTHON" -c '
import pandas
table = pandas.read_csv("features.csv", dtype={"id": str, "raw": str, "text": str},
    keep_default_na=False, na_values={"label": [""]})
assert table.label.isna().sum() == 1
assert all(kind.kind in "if" for kind in table.filter(like="lf.").dtypes)
table[["id", "raw"]].to_json("back.jsonl", orient="records", lines=True)'
    came_back back.jsonl
}

@test "pandas reads the JSON Lines" {
    export_as jsonl
    "$PYTHON" -c '
import pandas
table = pandas.read_json("features.jsonl", lines=True, dtype=False)
assert table.label.isna().sum() == 1
table[["id", "raw"]].to_json("back.jsonl", orient="records", lines=True)'
    came_back back.jsonl
}

@test "R reads the CSV" {
    export_as csv --exact
    cat >read.R <<'END'
table <- read.csv("features.csv", encoding = "UTF-8", na.strings = character(),
    colClasses = c(id = "character", raw = "character", text = "character"))
stopifnot(sum(is.na(table$label)) == 1, sapply(table[startsWith(names(table), "lf.")], is.numeric))
write.csv(table[c("id", "raw")], "back.csv", row.names = FALSE)
END
    LC_ALL=C.UTF-8 Rscript read.R
    came_back back.csv
}

weka() {
    java -Dfile.encoding=UTF-8 -cp /usr/share/java/weka.jar "$@"
}

@test "Weka reads the ARFF" {
    export_as arff
    weka weka.core.Instances features.arff | grep -E "^Num Instances: +$(($(wc -l <expected) - 1))$"
    weka weka.filters.unsupervised.attribute.Remove -V -R 1,2 -i features.arff >back.arff
    # Weka quotes and escapes as Python does, but for its \%.
    "$PYTHON" - >back.jsonl <<'END'
import ast, json, re
for line in open("back.arff", encoding="utf-8").read().split("@data\n")[1].splitlines():
    if line:
        key, text = line.split(",", 1)
        if text.startswith("'"):
            text = ast.literal_eval(re.sub(r"\\(.)", lambda m: "%" if m[1] == "%" else m[0], text))
        print(json.dumps({"id": key, "raw": text}))
END
    came_back back.jsonl
}

@test "Weka learns from the ARFF" {
    export_as arff --columns 'lf.*,label'
    weka weka.classifiers.trees.DecisionStump -t features.arff -no-cv | grep 'Correctly Classified'
}
