# make run1 TRAIN=file TEST=file VECTORS=file OUT=dir   likewise run2, run3, fast and baseline
# make run4 TRAIN=file TEST=file CHECKPOINT=dir OUT=dir
# make table                                            the paper's results, with ours beside them
# make vectors                                          downloads and compiles fastText's Spanish
#
# Without TEST, a run cross-validates; without TRAIN, it uses the bundled sample. INPUT_OPTIONS
# goes to normalize (TEST_OPTIONS instead, if set, for TEST) and RUN_OPTIONS to runpipe.

RUNS = baseline run1 run2 run3 run4 fast
OUT ?= out
VECTORS_URL ?= https://dl.fbaipublicfiles.com/fasttext/vectors-crawl/cc.es.300.vec.gz
SPANISH_VECTORS ?= vectors/cc.es.300.vectors

# The scripts read these from the environment, where spaces and quotes in a path do no harm.
# Those given on the command line are there already.
$(RUNS) table vectors: export OUT := $(OUT)
$(RUNS) table vectors: export SPANISH_VECTORS := $(SPANISH_VECTORS)
run4: export CHECKPOINT := $(CHECKPOINT)
vectors: export VECTORS_URL := $(VECTORS_URL)

$(RUNS): all
	@BIN=$(BIN) scripts/run-experiment $@

# Run 4 takes half an hour or more, so the table shows it only if it has been run.
table: all
	@BIN=$(BIN) scripts/run-experiment --for-table \
		baseline run1 $(if $(filter nntrain,$(FILTERS)),run2 run3) fast >&2
	@scripts/results-table "$$OUT"

vectors: $(BIN)/embed
	@command -v curl >/dev/null || scripts/install-packages download
	@BIN=$(BIN) scripts/download-vectors "$$VECTORS_URL" "$$SPANISH_VECTORS"

# Remakes the committed pipelines/sample.vec from our own texts; no label is read. Needs fasttext.
sample-vectors: all
	for file in pipelines/sample.tsv models/examples/*.tsv; do \
		$(BIN)/normalize $$file | $(BIN)/umustats | awk -F'\t' \
			'NR == 1 { while (++i < NF && $$i != "tok.word"); next } { print $$i }'; \
	done | awk '{ print NR * 7919 % 10007, $$0 }' | sort -s -n -k1,1 | cut -d' ' -f2- \
		>$(BUILD)/sample-words.txt
	fasttext skipgram -input $(BUILD)/sample-words.txt -output $(BUILD)/sample \
		-dim 16 -minCount 2 -epoch 50 -bucket 20000 -thread 1 -seed 1 -verbose 0
	LC_ALL=C awk 'NR > 1 { for (i = 2; i <= NF; i++) $$i = sprintf("%.2f", $$i) } 1' \
		$(BUILD)/sample.vec >pipelines/sample.vec

.PHONY: $(RUNS) table vectors sample-vectors
