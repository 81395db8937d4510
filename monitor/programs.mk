# `fragsim monitor` and `fragsim stats`. Each is built only where its libraries are found.

MONITOR_SOURCES := $(call under,monitor/agent monitor/join monitor/stats monitor/store,%.c)
SOURCES += $(MONITOR_SOURCES) $(call under,cli/observe tests/rigs,%.c)
STORE_HEADERS := sqlite3.h curl/curl.h
STORE_LIBRARIES := -lsqlite3 -lcurl
# Only what counts events needs libpfm4, and nothing here needs hwloc.
SAMPLER_OBJECTS = $(call objects,$(SAMPLER_SOURCES))
COUNTING_OBJECTS = $(call objects,monitor/event.c monitor/counters.c monitor/sampler.c)

all: $(if $(call has_header,$(CC),$(STORE_HEADERS) perfmon/pfmlib.h),$(BUILD)/fragsim-monitor)
all: $(if $(call has_header,$(CC),$(STORE_HEADERS)),$(BUILD)/fragsim-stats)

$(BUILD)/libmonitor.a: $(call objects,$(MONITOR_SOURCES))
	$(call SAY,AR) rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/fragsim-monitor: $(BUILD)/cli/observe/monitor.o $(SAMPLER_OBJECTS) $(BUILD)/libmonitor.a \
		$(BUILD)/libcli.a $(BUILD)/libfragsim.a
	$(call SAY,LD) $(LINK) $(STORE_LIBRARIES) -lpfm -ldl

$(BUILD)/fragsim-stats: $(BUILD)/cli/observe/stats.o $(BUILD)/cli/observe/stats_join.o \
		$(filter-out $(COUNTING_OBJECTS),$(SAMPLER_OBJECTS)) $(BUILD)/libmonitor.a \
		$(BUILD)/libcli.a $(BUILD)/libfragsim.a
	$(call SAY,LD) $(LINK) $(STORE_LIBRARIES)

# What the tests and the benchmarks run beside them.

$(BUILD)/tests/unit/test_stores: LDLIBS += $(STORE_LIBRARIES)
$(BUILD)/tests/unit/test_collector: LDLIBS += -ldl

RIGS := $(addprefix $(BUILD)/tests/rigs/,load picky replay libnvidia-ml.so.1)

test-programs: $(RIGS)

$(addprefix $(BUILD)/tests/rigs/,load picky): %: %.o
	$(call SAY,LD) $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -pthread

$(BUILD)/tests/rigs/replay: $(BUILD)/tests/rigs/replay.o $(BUILD)/libmonitor.a \
		$(filter-out $(COUNTING_OBJECTS),$(SAMPLER_OBJECTS)) $(BUILD)/libfragsim.a
	$(call SAY,LD) $(LINK) $(STORE_LIBRARIES)

$(BUILD)/tests/rigs/libnvidia-ml.so.1: tests/rigs/nvml.c $(BUILD)/config
	@mkdir -p $(@D)
	$(call SAY,LD) $(COMPILE) $(LDFLAGS) -shared -fPIC -o $@ $<

.PHONY: bench-monitor
bench-monitor:
	@tools/packages.sh build fast monitor bench
	+@$(AGAIN) $(addprefix $(BUILD)/,fragsim fragsim-monitor fragsim-stats bench/measure) $(RIGS)
	@bench/monitor.sh $(BUILD)
	@bench/stats.sh $(BUILD)
