# make check-spark [POSTS=file.jsonl]   runs the Spark recipe on two local executors (not in CI)

SPARK = build/spark

$(SPARK)/bin/spark-submit:
	python3 -m venv $(SPARK) && $(SPARK)/bin/pip install --quiet 'pyspark==3.5.*'

check-spark:
	@scripts/install-packages build spark
	@$(MAKE) --no-print-directory -s $(JOBS) all $(SPARK)/bin/spark-submit
	@PATH="$(abspath $(BIN)):$(abspath $(SPARK))/bin:$$PATH" tests/scaling/check-spark "$$POSTS"

.PHONY: check-spark
