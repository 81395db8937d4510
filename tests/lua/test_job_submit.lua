-- usage: lua test_job_submit.lua
-- Prints each check that fails, and then the count.
local folder = arg[0]:match("^.*/") or ""
local pretend = dofile(folder .. "pretend_slurm.lua")
local SCRIPT = folder .. "../../deploy/job_submit.lua"
local NO_VAL16 = 0xfffe
local checks, failures = 0, 0

-- The script seeds its draws from these.
os.time, os.clock = function() return 1800000000 end, function() return 0 end -- luacheck: ignore 122

---@param actual any
---@param expected any
---@param what string?
local function same(actual, expected, what)
    checks = checks + 1
    if actual ~= expected then
        failures = failures + 1
        print(("line %d: %s: got %s, expected %s"):format(debug.getinfo(2, "l").currentline,
            what or "", tostring(actual), tostring(expected)))
    end
end

---@param fields table? settings that differ
---@return table # a script that gives jobs named bt* 3 nodes of 4 cores for 5 to 8 ranks
local function script(fields)
    local fragsim = dofile(SCRIPT)
    for _, each in ipairs({ {
        cores_per_node = 4, shadow = false, control_percent = 0, rules = { { app = "BT", name = "bt*" } },
        apps = { BT = { { { 5, 8, 3, 1.25 }, { 11, 11, 4, 1.1 }, { 13, 16, 8, 2 } }, { { 4, 4, 3, 1.5 } } } },
    }, fields }) do
        for key, value in pairs(each) do
            fragsim.settings[key] = value
        end
    end
    return fragsim
end

---@param job table
---@return string # all that it holds but its AdminComment
local function dump(job)
    local lines = {}
    for key, value in pairs(job) do
        if key ~= "admin_comment" then
            lines[#lines + 1] = key .. "=" .. (type(value) == "table" and dump(value)
                or type(value) == "number" and ("%d"):format(value) or tostring(value))
        end
    end
    table.sort(lines)
    return table.concat(lines, " ")
end

---@param fields table? what differs from `sbatch -J bt -n 8`
---@return table
local function job_of(fields)
    local all = { name = "bt", num_tasks = 8 }
    for key, value in pairs(fields or {}) do
        all[key] = value
    end
    return pretend.job(all)
end

-- Also checks that no job is refused, and that one which is not widened is not changed.
---@param fields table? the job's
---@param settings table?
---@param partition table?
---@return string outcome what was done, or why nothing was
---@return table job
local function outcome(fields, settings, partition)
    local job = job_of(fields)
    local before = dump(job)
    pretend.told, pretend.errors = {}, {}
    same(script(settings).submit(job, pretend.partitions(8, 4, partition)), 0)
    local record = job.admin_comment or ""
    local result = pretend.errors[1] and "error" or record:match("why=(%l+)") or record:match("did=(%l+)")
    if result ~= "widened" and result ~= "range" then
        same(dump(job), before, result)
    end
    return result or "unmatched", job
end

do -- Widths are looked up at both ends of each run, and between runs.
    local fragsim, widths = script(), {}
    for ranks = 4, 17 do
        widths[#widths + 1] = fragsim.width("BT", ranks) or "-"
    end
    same(table.concat(widths), "-3333--4-8888-")
    same(fragsim.width("BT", 4, 2), 3)
    same(fragsim.width("BT", 8, 3), nil)
    same(fragsim.width("LU", 8), nil)
end

do -- Ranks that were only implied are stated, and the environment agrees with the request.
    local _, job = outcome({ num_tasks = 0xfffffffe, min_nodes = 2, max_nodes = 2, ntasks_per_node = 4,
        min_cpus = 8, time_limit = 61, environment = { SLURM_NTASKS_PER_NODE = "4" } })
    same(dump({ job.min_nodes, job.max_nodes, job.num_tasks, job.shared, job.time_limit }), "1=3 2=3 3=8 4=0 5=61")
    same(job.ntasks_per_node, NO_VAL16)
    same(job.bitflags, 0x1e004000)
    same(dump(job.environment), "SLURM_NPROCS=8 SLURM_NTASKS=8 SLURM_NTASKS_PER_NODE=3")
    same(job.admin_comment,
        "fragsim:v=1,did=widened,app=BT,ranks=8,threads=1,nodes=2,limit=61,to=3,speedup=1.25,control=0")
    same(#pretend.told, 1)
end

do -- A scaled limit is rounded up, and stays above --time-min. A range keeps its limit.
    local function limit(fields, mode)
        return select(2, outcome(fields, { limit_rule = "scaled", mode = mode })).time_limit
    end
    same(limit({ time_limit = 60 }), 48)
    same(limit({ time_limit = 61 }), 49)
    same(limit({ time_limit = 1 }), 1)
    same(limit({ time_limit = 60, time_min = 55 }), 55)
    same(limit({ time_limit = 0xffffffff }), 0xffffffff)
    same(limit({}), 0xfffffffe)
    same(limit({ time_limit = 60 }, "range"), 60)
    local did, job = outcome({}, { mode = "range" })
    same(("%s %d-%d"):format(did, job.min_nodes, job.max_nodes), "range 2-3")
end

do -- The first rule whose patterns all match decides, and a comment goes before the rules.
    local rules = {
        { app = "none", name = "bt", user = "Bob" },
        { app = "BT", account = "phys*", partition = "all" },
        { app = "BT", script = "*module load BT/*" },
        { app = "BT", executable = "bt.?.x" },
        { app = "BT", name = "bt" },
    }
    local function by(fields) return (outcome(fields, { rules = rules, limits = { qos = { ["*"] = {} } } })) end
    same(by({ user_name = "Bob" }), "app")
    same(by({ user_name = "bob", name = "BT" }), "widened")
    same(by({ name = "x" }), "unmatched")
    same(by({ name = "x", default_account = "Physics" }), "widened")
    same(by({ name = "x", default_account = "physics", account = "maths" }), "unmatched")
    same(by({ name = "x", account = "physics", partition = "big" }), "unmatched")
    same(by({ name = "x", script = "#!/bin/sh\nmodule load bt/3\nsrun a\n" }), "widened")
    same(by({ name = "x", script = "E=/opt/bt.C.x\nmpirun -np 8 numactl $E in" }), "widened")
    same(by({ name = "x", script = "cp bt.C.x /tmp # bt.C.x" }), "unmatched")
    same(by({ name = "x", comment = "run 7, fragsim:bt; thanks" }), "widened")
    same(by({ comment = "fragsim:office" }), "app")
    same(by({ comment = "fragsim:BT FragSim:OFF" }), "off")
    same(by({ name = "x", comment = "fragsim:off" }), "unmatched")
end

for expected, commands in pairs({
    widened = {
        "./run.sh", "srun -n8 -l --mpi=pmix a -n 100", "time /usr/bin/mpirun -np ${SLURM_NTASKS} a",
        "N=8\nE=./a\nmpirun -np $N $E", "mpirun --mca btl self -x A --bind-to core a", "srun $INHERITED",
        "# srun -N 2\nsrun a # not -N 2", "echo on $SLURM_JOB_NODELIST; srun $TOOLS/a", "srun \\\n -n 8 a",
    },
    script = {
        "srun -n 4 a & srun -n 4 b", "srun --ntasks-per-node=4 a", "srun \\\n -N2 a", "srun -m cyclic a",
        "mpiexec.hydra -ppn 4 a", "mpirun -np 8 a : b", "mpirun $UNKNOWN a", 'F="-npernode 4"\nmpirun $F a',
        "N=8\nN=4\nmpirun -np $N a", "for N in 4 8; do srun -n $N a; done", "$MPIRUN -np 4 a", "srun -x n1 a",
        "export I_MPI_PERHOST=4", "sbatch -N $SLURM_JOB_NUM_NODES next.sh", "echo $(srun -N1 a)", "srun -c 2 a",
        "mpirun --mca rmaps_base_mapping_policy node a", 'echo "a #b"; srun -N2 a', "srun -n", 'srun "$@"',
        "export SLURM_NTASKS=4; srun a", "srun a\n" .. ("#"):rep(65536),
    },
}) do
    for _, command in ipairs(commands) do
        same(outcome({ script = command, environment = { INHERITED = "a.out", N = "8" } }), expected,
            command:sub(1, 60))
    end
end

do -- Requests and partitions that the tests on a real Slurm cannot have.
    same(outcome({ tres_per_task = "cpu=2", cpus_per_task = 2, num_tasks = 4 }), "widened")
    same(outcome({ tres_per_task = "cpu=1,gres/gpu=1" }), "gpus")
    same(outcome({ tres_per_job = "gres:gpu:2" }), "gpus")
    same(outcome({ cron_job = true }), "interactive")
    same(outcome({ cpus_per_task = 8 }), "threads")
    same(outcome({ environment = { I_MPI_PERHOST = "4" } }), "layout")
    same(outcome({ partition = "unknown" }), "partition")
    same(outcome({}, {}, { total_cpus = 64 }), "partition")
    same(outcome({}, {}, { flag_default = 0 }), "partition")
    same(outcome({}, {}, { max_nodes = 3 }), "widened")
    same(outcome({}, { partitions = { other = true } }), "partition")
    same(outcome({}, { cpus_per_core = 2 }, { total_cpus = 64 }), "layout")
    same(outcome({ threads_per_core = 1 }, { cpus_per_core = 2 }, { total_cpus = 64 }), "widened")
end

do -- Memory must be sure to fit on any whole node.
    same(outcome({ min_mem_per_node = 100 }), "memory")
    same(outcome({ min_mem_per_node = 400 }, {}, { def_mem_per_node = false, def_mem_per_cpu = 100 }), "widened")
    same(outcome({ min_mem_per_cpu = 100 }, { node_megabytes = 400 }), "widened")
    same(outcome({ min_mem_per_cpu = 101 }, { node_megabytes = 400 }), "memory")
    same(outcome({}, { node_megabytes = 400 }, { def_mem_per_node = false, def_mem_per_cpu = 101 }), "memory")
    same(outcome({ min_mem_per_cpu = 100 }, { node_megabytes = 400 }, { max_mem_per_node = 399 }), "memory")
    same(outcome({ min_mem_per_node = 400 }, { node_megabytes = 400 }, { max_mem_per_cpu = 100 }), "memory")
end

do -- The limits of every QOS that applies count, and one that is not listed may have any.
    local settings = { node_megabytes = 1000, limits = {
        qos = { normal = { nodes = 3 }, small = { nodes = 2 }, short = { node_minutes = 180 },
            lean = { megabytes = 300 } },
        accounts = { poor = { nodes = 2 } }, users = { bob = { nodes = 2 } },
    } }
    same(outcome({ default_account = "a" }), "qos")
    same(outcome({ default_account = "a" }, settings), "widened")
    same(outcome({ default_account = "a", default_qos = "small" }, settings), "qos")
    same(outcome({ default_account = "a", assoc_qos = "small" }, settings), "qos")
    same(outcome({ qos = "Normal", default_qos = "small" }, settings), "widened")
    same(outcome({ qos = "normal,small" }, settings), "qos")
    same(outcome({ qos = "new" }, settings), "qos")
    same(outcome({ qos = "normal" }, settings, { qos = "small" }), "qos")
    same(outcome({ qos = "short", time_limit = 60 }, settings), "widened")
    same(outcome({ qos = "short", time_limit = 61 }, settings), "qos")
    same(outcome({ qos = "short" }, settings, { default_time = 61 }), "qos")
    same(outcome({ qos = "short" }, settings), "qos")
    same(outcome({ qos = "lean", min_mem_per_node = 100 }, settings), "widened")
    same(outcome({ qos = "lean", min_mem_per_node = 101 }, settings), "qos")
    same(outcome({ default_account = "poor" }, settings), "qos")
    same(outcome({ user_name = "bob" }, settings), "qos")
end

do -- Names stay text: the record is one word without a separator, and the message one line.
    local app = "a|b, c=%s\n]]"
    local _, job = outcome({ admin_comment = "site" },
        { rules = { { app = app } }, apps = { [app] = { { { 8, 8, 3, 2 } } } } })
    same(job.admin_comment:match("^site fragsim:v=1,did=widened,app=(%S-),"), "a%7Cb%2C%20c%3D%25s%0A%5D%5D")
    same(pretend.told[1]:match("this (.*) job"), "a|b, c=%s?]]")
    same(outcome({ name = "x", comment = "fragsim:%d%n|" }), "app")
end

do -- A script that is called twice acts once.
    local fragsim, job = script({ limit_rule = "scaled" }), job_of({ time_limit = 60 })
    fragsim.submit(job, pretend.partitions(8, 4))
    local once = dump(job) .. job.admin_comment
    fragsim.submit(job, pretend.partitions(8, 4))
    same(dump(job) .. job.admin_comment, once)
end

do -- Shadows tell users nothing. Controls are their share, within 4 standard deviations, in no order.
    same(outcome({}, { shadow = true }), "shadow")
    same(#pretend.told, 0)
    local fragsim, partitions = script({ control_percent = 30 }), pretend.partitions(8, 4)
    local controls, in_a_row, was_control = 0, 0, false
    for _ = 1, 2000 do
        local job = job_of()
        fragsim.submit(job, partitions)
        local is_control = job.admin_comment:find("did=control") ~= nil
        controls = controls + (is_control and 1 or 0)
        in_a_row, was_control = in_a_row + (is_control and was_control and 1 or 0), is_control
    end
    same(math.abs(controls - 600) < 82 and math.abs(in_a_row - 180) < 62, true, controls .. " " .. in_a_row)
end

do -- An error at any step leaves the job as it was.
    same(outcome({}, { rules = { { app = "BT", name = {} } } }), "error")
    same(outcome({}, { apps = { BT = { { { 8, 8, 3, "fast" } } } } }), "error")
    for refused in ("min_nodes max_nodes shared ntasks_per_node time_limit bitflags admin_comment"):gmatch("%S+") do
        local job = job_of({ time_limit = 60, environment = { SLURM_NTASKS = "8", SLURM_NPROCS = "8" } })
        local before = dump(job)
        script({ limit_rule = "scaled" }).submit(setmetatable({}, { __index = job, __newindex = function(_, key, value)
            assert(key ~= refused)
            job[key] = value
        end }), pretend.partitions(8, 4))
        same(dump(job) .. tostring(job.admin_comment), before .. "nil", refused)
    end
end

do -- A site's own hooks stay.
    local own = function() end
    slurm_job_submit, slurm_job_modify = own, own
    script()
    same(slurm_job_submit == own and slurm_job_modify == own, true)
end

print(("%d checks, %d failed"):format(checks, failures))
os.exit(failures == 0 and 0 or 1)
