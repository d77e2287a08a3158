# The build is a make of its own, because it must look for oneDNN after the packages are in.
demo:
	@scripts/install-packages build
	@echo "Building..." >&2
	@$(MAKE) --no-print-directory -s $(JOBS) all
	@echo '$$ normalize pipelines/sample-tweets.txt | umustats | svmpredict --explain --top 3'
	@$(BIN)/normalize pipelines/sample-tweets.txt | $(BIN)/umustats \
		| $(BIN)/svmpredict --explain --top 3

.PHONY: demo
