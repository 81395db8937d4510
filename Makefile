# make           builds build/fragsim, and installs nothing
# make demo      builds, runs the study and says where the report is
# make check     runs the tests
# make install   installs under $(DESTDIR)$(PREFIX); make uninstall removes that
# make dist      packs the source; make deb, a Debian package
# make deps      installs every package for building, running and testing
#
# docs/development.md has the targets for developers.

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*FRAGSIM_VERSION "\(.*\)"/\1/p' base/version.h)
BUILD ?= build
CFLAGS ?= -O2 -g

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion
# Fused multiply-add would round differently from one processor to the next.
LANGUAGE := -std=c11 -D_GNU_SOURCE -I. -Icompat -ffp-contract=off
LIBRARIES := -lgslcblas -lyaml -lcjson -lyajl -lz -lm -ldl -pthread
COMPANION_PACKAGES := calibrate monitor jobs
JOBS = $(if $(findstring -j,$(MAKEFLAGS)),,-j$(shell nproc 2>/dev/null || echo 2))
AGAIN = $(MAKE) --no-print-directory $(JOBS)

# $(call under,FOLDERS,PATTERNS): the files in these folders, at any depth.
under = $(sort $(foreach entry,$(wildcard $(addsuffix /*,$(1))),$(filter $(2),$(entry)) $(call under,$(entry),$(2))))

REPLAY_FOLDERS := base workloads profiles sched resources sim policies compat study analysis
# These folders of npb_runner/ are programs of their own.
RUNNER_PROGRAMS := $(addprefix npb_runner/,rank/% kernels/% mpi_timer/%)
LIBRARY_SOURCES := $(call under,$(REPLAY_FOLDERS) plots batch deploy library,%.c) \
	$(filter-out $(RUNNER_PROGRAMS),$(call under,npb_runner,%.c))
CLI_SOURCES := $(filter-out cli/job/% cli/observe/%,$(call under,cli,%.c))
EMBEDDED := $(call under,profiles,%.csv) $(call under,plots,%.css %.gp) $(wildcard monitor/groups/*) \
	$(call under,deploy,%.lua %.md)
UNIT_SOURCES := $(wildcard tests/unit/*.c)
SUPPORT_SOURCES := $(call under,tests/support,%.c)
SOURCES := $(LIBRARY_SOURCES) $(CLI_SOURCES) $(UNIT_SOURCES) $(SUPPORT_SOURCES) \
	$(wildcard bench/*.c examples/*.c tests/fuzz/*.c tests/data/*/*.c)
HEADERS = $(call under,$(sort $(foreach file,$(SOURCES),$(firstword $(subst /, ,$(file))))) include,%.h)
objects = $(patsubst %.c,$(BUILD)/%.o,$(1))

# $(BUILD)/config holds the flags of the libraries found; it changes only when they or the
# compiler's flags do, and then everything is built again.
# The programs and libfragsim.so share their objects. Only what include/ declares is visible.
SHAREABLE := -fPIC -fvisibility=hidden -fno-semantic-interposition
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $$(sed -n 1p $(BUILD)/config) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $$(sed -n 2p $(BUILD)/config) $(LIBRARIES) $(LDLIBS)
SAY = @$(if $(V),set -x;,echo '  $(1) $@';)

.PHONY: all demo check quick deps lint format sanitize fuzz bench clean test-programs FORCE
.PHONY: install uninstall dist deb
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/fragsim $(BUILD)/libfragsim.so

include npb_runner/programs.mk
include monitor/programs.mk
include jobs/programs.mk
include python/package.mk

$(BUILD)/config: FORCE
	@mkdir -p $(@D)
	@tools/configure.sh $@ $(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS)

$(BUILD)/%.o: %.c $(BUILD)/config Makefile
	@mkdir -p $(@D)
	$(call SAY,CC) $(COMPILE) $(SHAREABLE) -MMD -MP -c -o $@ $<

$(BUILD)/embedded.o: $(EMBEDDED) tools/embed.sh $(BUILD)/config Makefile
	@tools/embed.sh $(EMBEDDED) >$(BUILD)/embedded.c
	$(call SAY,CC) $(COMPILE) $(SHAREABLE) -c -o $@ $(BUILD)/embedded.c

# What decides a replay's results. A sweep keeps no runs that were made by other code.
REPLAY_SOURCES := $(call under,$(REPLAY_FOLDERS),%.c %.h)

$(BUILD)/replay_digest.o: $(REPLAY_SOURCES) $(BUILD)/config
	$(call SAY,CC) echo "const unsigned replay_source_digest = $$(cat $(REPLAY_SOURCES) | cksum | cut -d' ' -f1)U;" | \
		$(CC) $(CFLAGS) $(SHAREABLE) -x c -c -o $@ -

$(BUILD)/libfragsim.a: $(call objects,$(LIBRARY_SOURCES)) $(BUILD)/embedded.o $(BUILD)/replay_digest.o
	$(call SAY,AR) rm -f $@ && $(AR) rcs $@ $^

# The number changes only if a program that was built against an earlier release would break.
SONAME := libfragsim.so.0

# A system's static GSL is seldom position-independent.
$(BUILD)/$(SONAME): $(BUILD)/library/fragsim.o $(BUILD)/libfragsim.a library/exports.map
	$(call SAY,LD) $(CC) $(CFLAGS) $(LDFLAGS) -shared -o $@ $(filter-out %.map,$^) \
		-Wl,-soname,$(SONAME),--version-script,library/exports.map,-Bsymbolic-functions,--as-needed,--gc-sections \
		$$(sed -n '2s/-l:libgsl.a/-lgsl/;2p' $(BUILD)/config) $(LIBRARIES) $(LDLIBS)

$(BUILD)/libfragsim.so: $(BUILD)/$(SONAME)
	@ln -sf $(SONAME) $@

$(BUILD)/libcli.a: $(call objects,$(filter-out cli/main.c,$(CLI_SOURCES)))
	$(call SAY,AR) rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/fragsim: $(BUILD)/cli/main.o $(BUILD)/libcli.a $(BUILD)/libfragsim.a
	$(call SAY,LD) $(LINK) -Wl,--dynamic-list=cli/plugin_calls.txt

$(BUILD)/tests/unit/test_%: $(BUILD)/tests/unit/test_%.o $(call objects,$(SUPPORT_SOURCES)) \
		$(BUILD)/libmonitor.a $(BUILD)/libsampler.a $(BUILD)/libfragsim.a
	$(call SAY,LD) $(LINK) $(SAMPLER_LIBRARIES) -lcmocka

$(BUILD)/fuzzer: $(call objects,tests/fuzz/main.c tests/support/fuzz_targets.c) \
		$(BUILD)/libmonitor.a $(BUILD)/libsampler.a $(BUILD)/libfragsim.a
	$(call SAY,LD) $(LINK) $(SAMPLER_LIBRARIES) -fsanitize=fuzzer

$(BUILD)/bench/measure: $(BUILD)/bench/measure.o
	$(call SAY,LD) $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^

test-programs: all $(patsubst %.c,$(BUILD)/%,$(UNIT_SOURCES))

deps:
	@tools/packages.sh build fast run $(COMPANION_PACKAGES) test cluster mpich servers remote deb browser lint python
	@tools/gymnasium.sh

demo:
	@tools/packages.sh build fast run
	+@$(AGAIN) $(BUILD)/fragsim
	@$(BUILD)/fragsim sweep examples/demo.yaml --out results/demo --force

check:
	@tools/packages.sh build fast run $(COMPANION_PACKAGES) test python
	+@$(AGAIN) test-programs
	@tools/run-tests.sh $(BUILD)

quick:
	+@$(AGAIN) test-programs
	@tools/run-tests.sh $(BUILD) --quick

# Relocating a sanitized program would take a fifth of a short command's time, hence -no-pie.
sanitize:
	@tools/packages.sh build fast run $(COMPANION_PACKAGES) test python
	+@$(AGAIN) test-programs BUILD=$(BUILD)/asan LDFLAGS=-no-pie \
		CFLAGS='-O1 -g1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all'
	@tools/run-tests.sh $(BUILD)/asan
	+@$(AGAIN) $(BUILD)/tsan/fragsim $(BUILD)/tsan/tests/unit/test_parallel \
		$(BUILD)/tsan/tests/unit/test_embedding BUILD=$(BUILD)/tsan CFLAGS='-O1 -g1 -fsanitize=thread'
	@tools/run-tests.sh $(BUILD)/tsan parallel embedding sweep resume

install: all
	@packaging/install.sh $(BUILD) '$(DESTDIR)' '$(PREFIX)'

uninstall:
	@packaging/install.sh --remove '$(DESTDIR)' '$(PREFIX)'

dist:
	@mkdir -p $(BUILD)
	@git archive --prefix=fragsim-$(VERSION)/ -o $(BUILD)/fragsim-$(VERSION).tar.gz HEAD
	@echo "Made $(BUILD)/fragsim-$(VERSION).tar.gz from the last commit"

deb:
	@tools/packages.sh build fast $(COMPANION_PACKAGES) deb
	+@$(AGAIN) all
	@packaging/deb.sh $(BUILD) $(VERSION)

FUZZ_SECONDS ?= 600
FUZZ_FLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all

fuzz:
	@tools/packages.sh build fast calibrate monitor fuzz
	+@$(AGAIN) $(BUILD)/fuzz/fuzzer BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(FUZZ_FLAGS)'
	@tools/fuzz.sh $(BUILD)/fuzz $(FUZZ_SECONDS) $(FUZZ)

lint:
	@tools/packages.sh build fast $(COMPANION_PACKAGES) test lint python
	@tools/lint.sh '$(LANGUAGE) -Iinclude $(WARNINGS)' $(SOURCES) $(HEADERS)

format:
	clang-format -i $(SOURCES) $(HEADERS)

bench:
	@tools/packages.sh build fast bench python
	@tools/gymnasium.sh
	+@$(AGAIN) all $(BUILD)/bench/measure
	@bench/run.sh $(BUILD)
	@bench/targets.sh $(BUILD)
	@bench/plugin.sh $(BUILD)
	@bench/formulas.sh $(BUILD)
	@bench/site.sh $(BUILD)
	@bench/slurm.sh $(BUILD)
	@bench/fit.sh $(BUILD)
	@bench/audit.sh $(BUILD)
	@bench/adaptive.sh $(BUILD)
	@bench/coschedule.sh $(BUILD)
	@bench/advise.sh $(BUILD)
	@bench/deploy.sh $(BUILD)
	@bench/python.sh $(BUILD)
	@bench/sampler.sh $(BUILD)
	@bench/kernels.sh $(BUILD)
	+@$(AGAIN) bench-monitor

clean:
	rm -rf $(BUILD)

-include $(wildcard $(patsubst %.c,$(BUILD)/%.d,$(SOURCES)))
