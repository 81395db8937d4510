-- usage: lua random_globs.lua
-- Prints seeded random cases as "PATTERN NAME VERDICT": 1 if job_submit.lua matches them, else 0.
local folder = arg[0]:match("^.*/") or ""
local pretend = dofile(folder .. "pretend_slurm.lua")
local load_script = assert(loadfile(folder .. "../../deploy/job_submit.lua"))
local PARTS = { "*", "*", "*", "?", "a", "b", "%", ".", "-", "^", "$", "(", "]", "\\*", "\\[", "\\\\",
    "[ab]", "[!a]", "[^%]", "[a-z]", "[]a]", "[a-]", "[[:digit:]]", "[![:alpha:]]", "[b-a]", "[$-.]" }
local LETTERS = { "a", "a", "a", "b", "b", "z", "%", ".", "-", "^", "$", "(", "]", "*", "[", "\\", "1" }

---@param parts string[]
---@return string
local function some(parts)
    local text = ""
    for _ = 1, math.random(4) do
        text = text .. parts[math.random(#parts)]
    end
    return text
end

math.randomseed(1)
for _ = 1, 400 do
    local fragsim, glob = load_script(), some(PARTS)
    fragsim.settings.rules = { { app = "A", name = glob } }
    for _ = 1, 20 do
        local job = pretend.job({ name = some(LETTERS) })
        fragsim.submit(job, {})
        assert(not pretend.errors[1], pretend.errors[1])
        print(glob, job.name, job.admin_comment and 1 or 0)
    end
end
