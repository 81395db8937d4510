-- usage: lua submit.lua SCRIPT LINES
-- Prints the CPU milliseconds that a deployed script takes to load, for its first submission, and
-- for each later one. The job has a batch script of so many lines, and matches only the last rule.
local pretend = dofile("tests/lua/pretend_slurm.lua")
local ROUNDS = 1000

local lines = { "#!/bin/bash", "#SBATCH --ntasks=512" }
for i = 3, tonumber(arg[2]) - 1 do
    lines[i] = string.format(i % 2 == 0 and "module load library/%d.1" or "export SETTING_%d=$HOME/input/case.dat", i)
end
lines[#lines + 1] = "srun ./program1000.x input.dat\n"
local script, partitions, jobs = table.concat(lines, "\n"), pretend.partitions(1000, 64), {}
for i = 0, ROUNDS do
    jobs[i] = pretend.job({ num_tasks = 512, name = "run-case1000-" .. i, user_name = "user1000", script = script })
end

local began = os.clock()
dofile(arg[1])
local loaded = os.clock()
slurm_job_submit(jobs[0], partitions, 0)
local warm = os.clock()
for i = 1, ROUNDS do
    slurm_job_submit(jobs[i], partitions, 0)
end
local ended = os.clock()
for i = 0, ROUNDS do
    assert((jobs[i].admin_comment or ""):find("did=widened"), jobs[i].admin_comment or "not matched")
end
print(string.format("%f %f %f", (loaded - began) * 1e3, (warm - loaded) * 1e3, (ended - warm) * 1e3 / ROUNDS))
