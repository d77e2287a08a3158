# make check-readers    loads tsvexport's files in pandas, R and Weka, which are too big for CI

PANDAS_PYTHON = /usr/bin/python3

check-readers: all
	@scripts/install-packages test $(if $(filter /usr/bin/%,$(PANDAS_PYTHON)),pandas) readers
	@BIN=$(abspath $(BIN)) PYTHON=$(PANDAS_PYTHON) tests/run tests/readers/readers.bats

.PHONY: check-readers
