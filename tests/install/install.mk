# Checks that are too slow for CI.
#
# make check-builds    builds with gcc, with clang, and without oneDNN, warnings being errors
# make check-install   as root: installs in every way, in minimal Debians that it makes and removes
#     STEPS='demo deb'     only these, of: demo clone tarball deb arm test
#     MACHINES=dir         keeps the Debians there, so that steps can be run again

# The link lets the programs in build/NAME/bin find the checkout's data.
strict_build = mkdir -p build/$(1)/share && ln -sfn ../../.. build/$(1)/share/bronca && \
	$(MAKE) --no-print-directory -s $(JOBS) BUILD=build/$(1) BIN=build/$(1)/bin CFLAGS='-O2 -Werror'

check-builds:
	@scripts/install-packages build test fuzz
	+@$(call strict_build,gcc) CC=gcc HAVE_DNNL=no check ONLY=install
	+@$(call strict_build,gcc) CC=gcc all
	+@$(call strict_build,clang) CC=clang check ONLY=install

check-install:
	@scripts/install-packages install
	@tests/install/check-install $(STEPS)

.PHONY: check-builds check-install
