-- usage: lua submit_each.lua SCRIPT NODES CPUS <jobs
-- Submits a job for each line, such as `num_tasks=8,name=wrf`, to a deployed script, and prints
-- its most nodes, its time limit and its AdminComment.
local pretend = dofile(arg[0]:match("^.*/") .. "pretend_slurm.lua")
dofile(arg[1])
local partitions = pretend.partitions(tonumber(arg[2]), tonumber(arg[3]))

---@param value number
---@return string
local function shown(value)
    return value < 0xfffffffe and string.format("%d", value) or "-"
end

for line in io.lines() do
    local fields = {}
    for key, value in line:gmatch("([%w_]+)=([^,]*)") do
        fields[key] = tonumber(value) or value
    end
    local job = pretend.job(fields)
    assert(slurm_job_submit(job, partitions, 0) == slurm.SUCCESS)
    assert(#pretend.errors == 0, pretend.errors[1])
    print(string.format("%s %s %s", shown(job.max_nodes), shown(job.time_limit), job.admin_comment or "-"))
end
