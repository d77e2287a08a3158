# make install [PREFIX=/usr/local] [DESTDIR=]   the installed tree can be moved as a whole
# make uninstall                                with the same PREFIX and DESTDIR
# make dist                                     dist/bronca-VERSION.tar.gz, from the last commit
# make deb                                      dist/bronca_VERSION_ARCH.deb

PREFIX ?= /usr/local

# Some shells leave the tilde of PREFIX=~/.local alone.
home_expanded = $(if $(filter ~/%,$(firstword $(1))),$(patsubst ~/%,$(HOME)/%,$(1)),$(1))
install uninstall: export TREE = $(DESTDIR)$(call home_expanded,$(PREFIX))

# Files of an earlier release go first: a word list left behind would still be read.
install: all
	@packaging/uninstall "$$TREE"
	@packaging/install "$$TREE" $(VERSION) $(LIB)/$(SONAME) $(PROGRAMS)
	@[ -n "$(DESTDIR)" ] || ldconfig 2>/dev/null || true
	@echo "installed in $$TREE"

uninstall:
	@packaging/uninstall "$$TREE"

dist:
	@git diff --quiet HEAD || echo 'dist: uncommitted changes are left out' >&2
	@mkdir -p dist
	git archive --prefix=bronca-$(VERSION)/ --output=dist/bronca-$(VERSION).tar.gz HEAD

deb:
	@scripts/install-packages build deb
	@$(MAKE) --no-print-directory -s $(JOBS) deb-package

deb-package: all
	@packaging/build-deb $(VERSION) dist $(LIB)/$(SONAME) $(PROGRAMS)

.PHONY: install uninstall dist deb deb-package
