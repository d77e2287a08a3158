# The report's style sheet, script and HTML are compiled into the program: see assets.h.

REPORT_ASSETS = $(BUILD)/common/tools/report/assets

$(REPORT_ASSETS).c: scripts/embed-text $(wildcard $(addprefix common/tools/report/*.,css js html))
	@mkdir -p $(@D)
	$^ >$@

$(REPORT_ASSETS).o: $(REPORT_ASSETS).c
	$(CC) $(ALL_CFLAGS) -c -o $@ $<

$(LIBRARY): $(REPORT_ASSETS).o
