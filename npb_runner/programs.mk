# The programs that `fragsim calibrate` starts. Each is built only where its libraries are found.

MPICC ?= mpicc
has_header = $(shell printf '\043include <%s>\n' $(2) | $(1) $(CPPFLAGS) -E -x c - >/dev/null 2>&1 && echo yes)

SAMPLER_SOURCES := $(wildcard monitor/*.c)
RANK_SOURCES := $(call under,npb_runner/rank,%.c)
KERNEL_SOURCES := $(call under,npb_runner/kernels,%.c)
TIMER_SOURCES := $(call under,npb_runner/mpi_timer,%.c)
SOURCES += $(SAMPLER_SOURCES) $(RANK_SOURCES) $(KERNEL_SOURCES) $(TIMER_SOURCES)
SAMPLER_LIBRARIES := -lhwloc -lpfm

all: $(BUILD)/libfragsim-mpi-timer.so
all: $(if $(call has_header,$(CC),hwloc.h perfmon/pfmlib.h),$(BUILD)/fragsim-rank)
all: $(if $(call has_header,$(MPICC),mpi.h),$(BUILD)/fragsim-kernels)

$(BUILD)/libsampler.a: $(call objects,$(SAMPLER_SOURCES) $(filter-out %/main.c,$(RANK_SOURCES)))
	$(call SAY,AR) rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/fragsim-rank: $(BUILD)/npb_runner/rank/main.o $(BUILD)/libsampler.a $(BUILD)/libfragsim.a
	$(call SAY,LD) $(LINK) $(SAMPLER_LIBRARIES)

# It changes when MPICC names or finds another MPI, and then the kernels are built again.
$(BUILD)/mpi-config: FORCE
	@mkdir -p $(@D)
	@{ echo '$(MPICC)'; $(MPICC) -show 2>&1; } >$@.new; cmp -s $@.new $@ && rm $@.new || mv $@.new $@

$(BUILD)/npb_runner/kernels/%.o: npb_runner/kernels/%.c $(BUILD)/config $(BUILD)/mpi-config Makefile
	@mkdir -p $(@D)
	$(call SAY,CC) $(MPICC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -O3 -MMD -MP -c -o $@ $<

$(BUILD)/fragsim-kernels: $(call objects,$(KERNEL_SOURCES))
	$(call SAY,LD) $(MPICC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lm

# It is loaded into other people's programs, which have no sanitizer's run time.
$(BUILD)/libfragsim-mpi-timer.so: $(TIMER_SOURCES) $(call under,npb_runner/mpi_timer,%.h) $(BUILD)/config
	$(call SAY,LD) $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(filter-out -fsanitize=%,$(CFLAGS)) \
		$(LDFLAGS) -shared -fPIC -fvisibility=hidden -o $@ $(TIMER_SOURCES) -ldl

# For the tests, the kernels once more with Debian's MPICH. Their arithmetic is tested elsewhere.
test-programs: $(if $(call has_header,mpicc.mpich,mpi.h),$(BUILD)/tests/mpich/fragsim-kernels)

$(BUILD)/tests/mpich/fragsim-kernels: $(KERNEL_SOURCES) $(wildcard npb_runner/kernels/*.h)
	@mkdir -p $(@D)
	$(call SAY,LD) mpicc.mpich $(LANGUAGE) $(WARNINGS) -O1 -o $@ $(KERNEL_SOURCES) -lm
