# make soak [SOAK_TIME=600]   the sanitized broncad under load, reloads and bad clients

CLIENTS = build/clients

ifneq ($(filter $(ONLY)%,server),)
check: $(CLIENTS)/installed
endif

$(CLIENTS)/installed: tests/server/requirements.txt
	@python3 -m venv --clear $(CLIENTS) && $(CLIENTS)/bin/pip install --quiet --no-compile \
		--disable-pip-version-check --requirement $<
	@touch $@

SOAK_TIME = 600

soak:
	@mkdir -p build/sanitized/share && ln -sfn ../../.. build/sanitized/share/bronca
	@$(MAKE) --no-print-directory -s $(JOBS) all BUILD=build/sanitized BIN=build/sanitized/bin \
		CFLAGS='-O1 -g -Werror $(SANITIZERS)'
	@PATH="$(CURDIR)/build/sanitized/bin:$$PATH" python3 -B tests/server/soak.py $(SOAK_TIME)

.PHONY: soak
