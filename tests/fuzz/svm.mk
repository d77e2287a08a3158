fuzz-seeds-svm:
	@mkdir -p $(FUZZ_CORPUS)/svm && cp tests/data/svm/version1.model $(FUZZ_CORPUS)/svm
