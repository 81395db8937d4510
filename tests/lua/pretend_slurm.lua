-- What Slurm's Lua plug-in gives a script, with the values that sbatch 22.05 and 26.05 send.
local NO_VAL16, NO_VAL, INFINITE = 0xfffe, 0xfffffffe, 0xffffffff
local pretend = { told = {}, errors = {} }

slurm = {
    SUCCESS = 0,
    log_user = function(...) table.insert(pretend.told, string.format(...)) end,
    log_error = function(...) table.insert(pretend.errors, string.format(...)) end,
}

-- Slurm's numbers are all floats, which Lua 5.3 and later print as "8.0".
---@param record table
---@param fields table?
---@return table
local function with(record, fields)
    for key, value in pairs(fields or {}) do
        record[key] = value
    end
    for key, value in pairs(record) do
        record[key] = type(value) == "number" and value + 0.0 or value or nil
    end
    return record
end

---@param fields table? what differs from a bare sbatch; false takes a field away
---@return table job_desc
function pretend.job(fields)
    local job = {
        name = "job", user_name = "ann", script = "#!/bin/sh\nsrun ./a.out\n", environment = {},
        bitflags = 0x1e000000, contiguous = 0, cron_job = false,
    }
    for key in ("num_tasks min_nodes max_nodes max_cpus time_limit time_min het_job_offset"):gmatch("%S+") do
        job[key] = NO_VAL
    end
    for key in ([[cpus_per_task pn_min_cpus ntasks_per_node ntasks_per_socket ntasks_per_core
        ntasks_per_tres threads_per_core sockets_per_node cores_per_socket shared]]):gmatch("%S+") do
        job[key] = NO_VAL16
    end
    fields = fields or {}
    job.min_cpus = (fields.num_tasks or 1) * (fields.cpus_per_task or 1)
    return with(job, fields)
end

---@param nodes integer
---@param cores integer
---@param fields table?
---@return table part_list with one default partition, "all"
function pretend.partitions(nodes, cores, fields)
    return { all = with({
        name = "all", flag_default = 1, total_nodes = nodes, total_cpus = nodes * cores, min_nodes = 0,
        max_nodes = INFINITE, max_cpus_per_node = INFINITE, max_share = 1, max_time = INFINITE,
        default_time = NO_VAL, def_mem_per_node = 0, max_mem_per_node = 0,
    }, fields) }
end

return pretend
