fuzz-seeds-neural:
	@mkdir -p $(FUZZ_CORPUS)/neural && cp tests/data/neural/*.model $(FUZZ_CORPUS)/neural
