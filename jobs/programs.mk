# `fragsim job` is a program of its own, built where SQLite is found. Only jobs/history/store.c needs that,
# so the rest lies in the library, for the unit tests and the fuzzer.

JOB_SOURCES := $(call under,cli/job,%.c) $(filter %/store.c,$(call under,jobs,%.c))
JOB_LIBRARY_SOURCES := $(filter-out $(JOB_SOURCES),$(call under,jobs,%.c))
LIBRARY_SOURCES += $(JOB_LIBRARY_SOURCES)
SOURCES += $(JOB_SOURCES) $(JOB_LIBRARY_SOURCES)
EMBEDDED += $(wildcard jobs/script/*.sh)

all: $(if $(call has_header,$(CC),sqlite3.h),$(BUILD)/fragsim-job)

$(BUILD)/fragsim-job: $(call objects,$(JOB_SOURCES)) $(BUILD)/libcli.a $(BUILD)/libfragsim.a
	$(call SAY,LD) $(LINK) -lsqlite3

$(BUILD)/bench/optimize: $(call objects,bench/optimize.c tests/support/known_functions.c) $(BUILD)/libfragsim.a
	$(call SAY,LD) $(LINK)

.PHONY: bench-optimize validate validate-stream
bench-optimize: $(BUILD)/bench/optimize
	@$< 20

validate:
	@tools/packages.sh build fast jobs cluster validate
	++@$(AGAIN) all
	@tools/validate.sh $(BUILD) results/validation

validate-stream:
	@tools/packages.sh build fast jobs cluster validate
	+@$(AGAIN) all
	@tools/stream/record.sh $(BUILD) results/validation/stream
	@PATH="$(abspath $(BUILD)):$$PATH" tools/stream/compare.sh results/validation/stream
