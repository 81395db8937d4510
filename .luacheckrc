-- What Lua 5.1 to 5.4 have in common, and what Slurm adds.
std = "min"
globals = { "slurm_job_submit", "slurm_job_modify" }
read_globals = { "slurm" }
files["tests/lua"] = { globals = { "slurm" } }
