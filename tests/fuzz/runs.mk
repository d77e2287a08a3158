# The pipeline target also gets a seed whose programs exist, so that it reaches the printing.
fuzz-seeds-pipeline:
	@mkdir -p $(FUZZ_CORPUS)/pipeline && cp pipelines/*.yaml $(FUZZ_CORPUS)/pipeline
	@printf '%s\n' 'version: 1' 'stages: [run: cat, {train: cat, predict: [cat, $$$$a b]}]' \
		>$(FUZZ_CORPUS)/pipeline/cat.yaml

fuzz-seeds-vectors: $(BIN)/embed
	@mkdir -p $(FUZZ_CORPUS)/vectors
	@seed=$(FUZZ_CORPUS)/vectors/seed && echo 'hola niño hola' >$$seed.txt \
		&& fasttext skipgram -input $$seed.txt -output $$seed -dim 2 -bucket 5 -minCount 1 \
			-thread 1 -verbose 0 \
		&& gzip -kf $$seed.vec && $(BIN)/embed --compile $$seed.bin $$seed.vectors
