-- Written by `fragsim deploy`. Gives matched batch jobs more nodes for the same ranks.
--
-- Install it as job_submit.lua, or call it from the site's own:
--     local fragsim = dofile("/etc/slurm/fragsim.lua")   -- once, at the top
--     fragsim.submit(job_desc, part_list)                -- last in slurm_job_submit
-- It starts no process, reads no file and refuses no job. It runs on Lua 5.1 to 5.4.

---@alias Job table<string, any> Slurm's job_desc
---@alias Partition table<string, any> a value of Slurm's part_list
---@alias Rule table<string, string> an app, and a shell pattern for each column of the app map
---@alias Run number[] first ranks, last ranks, their nodes, and the speed-up there
---@alias Limit {nodes: integer?, node_minutes: number?, megabytes: number?} for one job

---@class Settings
---@field mode "always"|"range"
---@field cores_per_node integer
---@field cpus_per_core integer? where Slurm counts hardware threads
---@field node_megabytes integer? of the smallest node; without it, jobs that ask for memory stay
---@field limit_rule "kept"|"scaled"
---@field shadow boolean
---@field control_percent number
---@field partitions table<string, boolean>? the only ones in which jobs are widened
---@field limits table<"qos"|"accounts"|"users", table<string, Limit>>? "*" is any other name
---@field rules Rule[] the first that matches decides
---@field apps table<string, table<integer, Run[]>> by app and threads per rank, ascending

---@type Settings
-- BEGIN SETTINGS
local settings = {
    mode = "always",
    cores_per_node = 1,
    limit_rule = "kept",
    shadow = true,
    control_percent = 10,
    rules = {},
    apps = {},
}
-- END SETTINGS

local ceil, floor = math.ceil, math.floor
local find, format = string.find, string.format

-- Slurm's marks for a number that was not given.
local NO_VAL16, NO_VAL = 0xfffe, 0xfffffffe

---@param value number? one of Slurm's 16-bit fields
---@return number?
local function given16(value)
    return value and value < NO_VAL16 and value or nil
end

---@param value number? one of Slurm's 32-bit fields; "unlimited" counts as not given
---@return number?
local function given(value)
    return value and value < NO_VAL and value or nil
end

---@param text string?
---@return string?
local function filled(text)
    return text ~= "" and text or nil
end

---@param words string
---@return table<string, boolean>
local function set_of(words)
    local set = {}
    for word in words:gmatch("%S+") do
        set[word] = true
    end
    return set
end

----------------------------------------------------------------------------------------------------
-- Widths
----------------------------------------------------------------------------------------------------

---@param app string
---@param ranks integer
---@param threads integer?
---@return integer? nodes nil if such a job is not widened
---@return number? speedup
local function width(app, ranks, threads)
    local runs = (settings.apps[app] or {})[threads or 1] or {}
    local low, high = 1, #runs
    while low <= high do
        local middle = floor((low + high) / 2)
        local run = runs[middle]
        if ranks < run[1] then
            high = middle - 1
        elseif ranks > run[2] then
            low = middle + 1
        else
            return run[3], run[4]
        end
    end
    return nil
end

----------------------------------------------------------------------------------------------------
-- Shell patterns, as fnmatch reads them
----------------------------------------------------------------------------------------------------

-- A pattern is cut at its stars, and each piece is searched for once. As one Lua pattern, a few
-- stars could hold the controller for minutes.
---@alias Piece {pattern: string, size: integer, literal: string?}
---@alias Glob Piece[]

local CLASSES = {
    alnum = "%w", alpha = "%a", blank = " \t", cntrl = "%c", digit = "%d", graph = "!-~",
    lower = "%l", print = " -~", punct = "%p", space = "%s", upper = "%u", xdigit = "%x",
}

---@param character string
---@return string
local function escaped(character)
    return (character:gsub("%p", "%%%0"))
end

---@param glob string
---@param at integer
---@return string character
---@return integer next
local function read_character(glob, at)
    at = glob:sub(at, at) == "\\" and at + 1 or at
    return glob:sub(at, at), at + 1
end

---@param glob string
---@param at integer just after a "["
---@return string? set in Lua's notation; nil if the bracket is never closed
---@return integer? next
local function read_set(glob, at)
    local negation = find(glob, "^[!^]", at) and "^" or ""
    local members = {}
    at = at + #negation
    repeat
        local class, after = glob:match("^%[:(%l+):%]()", at)
        if CLASSES[class] then
            members[#members + 1], at = CLASSES[class], after
        else
            local first, last
            first, at = read_character(glob, at)
            if find(glob, "^%-[^%]]", at) then
                last, at = read_character(glob, at + 1)
            end
            if at > #glob then
                return nil
            end
            for byte = first:byte(), (last or first):byte() do
                members[#members + 1] = escaped(string.char(byte))
            end
        end
    until glob:sub(at, at) == "]"
    -- The range z-a holds nothing, but lets a set be empty.
    return "[" .. negation .. "z-a" .. table.concat(members) .. "]", at + 1
end

---@param glob string
---@return Glob
local function compile_glob(glob)
    local piece = { pattern = "", size = 0, literal = "" }
    local pieces, at = { piece }, 1
    while at <= #glob do
        local character, wild, after = glob:sub(at, at), nil, nil
        if character == "?" then
            wild, after = ".", at + 1
        elseif character == "[" then
            wild, after = read_set(glob, at + 1)
        end
        if character == "*" then
            piece, at = { pattern = "", size = 0, literal = "" }, at + 1
            pieces[#pieces + 1] = piece
        elseif wild then
            piece.pattern, piece.size, piece.literal = piece.pattern .. wild, piece.size + 1, nil
            at = after
        else
            character, at = read_character(glob, at)
            piece.pattern, piece.size = piece.pattern .. escaped(character), piece.size + 1
            piece.literal = piece.literal and piece.literal .. character
        end
    end
    pieces[1].pattern = "^" .. pieces[1].pattern
    return pieces
end

---@param glob Glob
---@param text string
---@return boolean
local function glob_matches(glob, text)
    local first, last = glob[1], glob[#glob]
    if not find(text, first.pattern) then
        return false
    elseif first == last then
        return #text == first.size
    end
    local at = first.size + 1
    for i = 2, #glob - 1 do
        local piece = glob[i]
        local start = find(text, piece.literal or piece.pattern, at, piece.literal ~= nil)
        if not start then
            return false
        end
        at = start + piece.size
    end
    local tail = #text - last.size + 1
    return tail >= at and find(text, last.pattern, tail) ~= nil
end

----------------------------------------------------------------------------------------------------
-- What a batch script starts
----------------------------------------------------------------------------------------------------

local LONGEST_SCRIPT = 65536 -- bytes; reading more would hold up the controller
local LONGEST_VALUE = 256 -- of a shell variable that is followed

local LAUNCHERS = set_of("srun mpirun mpiexec orterun prterun aprun ibrun mpprun")
local LAUNCHER_HINTS = { "run", "mpiexec" } -- quicker to look for
local RANK_OPTIONS = set_of("-n -np --n --np --ntasks")
local THREAD_OPTIONS = set_of("-c --cpus-per-task")
-- Options that move no rank to another node. Any other may.
local HARMLESS_FLAGS = set_of([[-l --label -u --unbuffered -v -vv --verbose -q -Q --quiet -K -K0 -K1
    --kill-on-bad-exit --version --allow-run-as-root --report-bindings --display-map --tag-output
    -prepend-rank -genvall]])
local HARMLESS_OPTIONS = set_of([[--mpi --cpu-bind --cpu_bind --mem-bind --bind-to -bind-to --export
    -o --output -e --error -i --input -J --job-name -t --time -D --chdir -wdir --wdir --prefix
    --kill-on-bad-exit --cpu-freq]])
local HARMLESS_PAIRS = set_of("--mca -mca -genv -env")

-- Variables whose values change with the width, and commands that can do no harm with them.
local NODE_VARIABLES = {
    "SLURM_NNODES", "_NUM_NODES", "_NODELIST", "TASKS_PER_NODE", "_CPUS_PER_NODE", "_CPUS_ON_NODE",
}
local IDLE_COMMANDS = set_of("echo printf sleep")
-- Variables with which a launcher is told where ranks go.
local LAYOUT_VARIABLES = {
    "SLURM_HOSTFILE", "SLURM_OVERCOMMIT", "I_MPI_PERHOST", "I_MPI_HYDRA_HOST_FILE", "HYDRA_HOST_FILE",
    "OMPI_MCA_rmaps_base_mapping_policy", "OMPI_MCA_orte_default_hostfile",
    "PRTE_MCA_rmaps_default_mapping_policy",
}
local LAYOUT_WORDS = {
    "rmaps", "hostfile", "HOSTFILE", "HOST_FILE", "PERHOST", "SLURM_DISTRIBUTION", "SLURM_NTASKS=",
}

---@param text string
---@param parts string[]
---@return boolean
local function mentions(text, parts)
    for _, part in ipairs(parts) do
        if find(text, part, 1, true) then
            return true
        end
    end
    return false
end

---@param text string a script
---@return table<string, string|false> # its variables; false for one whose value is not sure
local function assignments_in(text)
    local values = {}
    for name, at in text:gmatch("[%s;&|(]([%w_]+)%+?=()") do
        local head = text:sub(at, at + LONGEST_VALUE)
        local value = head:match('^"([^"]*)"[%s;]') or head:match("^([^%s;\"'`(]*)[%s;]")
        values[name] = values[name] == nil and value or false
    end
    for name in text:gmatch("%f[%w]for[ \t]+([%w_]+)") do
        values[name] = false
    end
    return values
end

-- Puts in the variables that the script sets once, or that the job inherits. Others stay as written.
---@param text string
---@param environment table<string, string>
---@return string
local function with_variables(text, environment)
    local values, room = assignments_in(text), LONGEST_SCRIPT
    return (text:gsub("%$({?)([%w_]+)(}?)", function(opening, name, closing)
        if values[name] == nil then
            values[name] = not find(name, "^SLURM_") and environment[name] or false
        end
        local value = #opening == #closing and values[name]
        if value and #value <= math.min(LONGEST_VALUE, room) then
            room = room - #value
            return value
        end
    end))
end

---@param job Job
---@return string[] # its script's commands, without comments and quotes
local function read_commands(job)
    local text = ("\n" .. job.script .. "\n"):gsub("\n[ \t]*#[^\n]*", "\n"):gsub("\\\r?\n", " ")
    -- Before a quote, a "#" may be inside a string.
    text = text:gsub("[ \t]#[^\n]*", function(comment) return find(comment, "[\"']") and comment or "" end)
    local commands = {}
    for command in with_variables(text, job.environment):gsub("[\"']", ""):gmatch("[^%s;&|][^\n;&|]*") do
        commands[#commands + 1] = command
    end
    return commands
end

---@param command string
---@return string[]? words those after its launcher; nil if it has none
---@return string? launcher
local function launcher_arguments(command)
    local words, launcher
    if not find(command, "^%$") and not mentions(command, LAUNCHER_HINTS) then
        return nil
    end
    for word in command:gmatch("[^%s`()]+") do
        if words then
            words[#words + 1] = word
        else
            launcher = word:match("^.*[/=](%l*)") or word:match("^%l*")
            -- A variable that starts a command may well hold a launcher.
            words = (LAUNCHERS[launcher] or find(command, "^%$") and not find(word, "/", 1, true)) and {} or nil
        end
    end
    return words, launcher
end

---@param value string?
---@param number integer
---@param variables string Slurm's names for that number
---@return boolean
local function stands_for(value, number, variables)
    value = value or ""
    return value == format("%d", number) or set_of(variables)[value:match("^%${?([%w_]+)}?$")] or false
end

---@param words string[] a launcher's arguments
---@param launcher string
---@param request Request
---@return boolean # whether it starts all the ranks, and leaves their places to Slurm
local function launches_plainly(words, launcher, request)
    local at = 1
    while find(words[at] or "", "^%-") do
        local option, value = words[at]:match("^(%-%-[^=]+)=(.*)")
        if not option then
            option, value = words[at]:match("^(%-[nc])([%d$].*)")
        end
        option = option or words[at]
        if HARMLESS_PAIRS[option] then
            at = at + 2
        elseif not HARMLESS_FLAGS[option] then
            if not value then
                at, value = at + 1, words[at + 1]
            end
            if not (HARMLESS_OPTIONS[option] or option == "-x" and launcher ~= "srun" -- its -x excludes nodes
                or RANK_OPTIONS[option] and stands_for(value, request.ranks, "SLURM_NTASKS SLURM_NPROCS")
                or THREAD_OPTIONS[option] and stands_for(value, request.threads, "SLURM_CPUS_PER_TASK"))
            then
                return false
            end
        end
        at = at + 1
    end
    -- An unknown variable may hold options, and a colon starts a second program.
    return not find(words[at] or "", "^%$[^/]*$") and not find(table.concat(words, " "), " : ", 1, true)
end

---@param job Job
---@param request Request
---@return boolean
local function script_follows_slurm(job, request)
    if #job.script > LONGEST_SCRIPT then
        return false
    end
    for _, command in ipairs(read_commands(job)) do
        local words, launcher = launcher_arguments(command)
        if words and not launches_plainly(words, launcher, request) then
            return false
        elseif not IDLE_COMMANDS[command:match("^%S+")]
            and (mentions(command, NODE_VARIABLES) or mentions(command, LAYOUT_WORDS))
        then
            return false
        end
    end
    return true
end

---@param job Job
---@return string[] # each command's first word, or all after its launcher, with and without folders
local function executables_of(job)
    local names, seen = {}, {}
    local function add(name)
        if name and not seen[name] then
            names[#names + 1], seen[name] = name:lower(), true
        end
    end
    for _, command in ipairs(job.script and #job.script <= LONGEST_SCRIPT and read_commands(job) or {}) do
        for _, word in ipairs(launcher_arguments(command) or { command:match("^%S+") }) do
            add(word)
            add(word:match("^.*/(.+)"))
        end
    end
    return names
end

----------------------------------------------------------------------------------------------------
-- Which app a job is
----------------------------------------------------------------------------------------------------

---@param job Job
---@param part_list table<string, Partition>
---@return string? # its partitions, between commas
local function partitions_of(job, part_list)
    if filled(job.partition) then
        return job.partition
    end
    for name, partition in pairs(part_list) do
        if partition.flag_default == 1 then
            return name
        end
    end
    return nil
end

---@param job Job
---@return string?
local function account_of(job)
    return filled(job.account) or job.default_account
end

-- The app map's columns, cheapest first, and the texts that each is tried on.
local COLUMNS = { "name", "account", "partition", "user", "script", "executable" }
---@type table<string, fun(job: Job, part_list: table<string, Partition>): string[]>
local TEXTS_OF = {
    name = function(job) return { (job.name or ""):lower() } end,
    account = function(job) return { (account_of(job) or ""):lower() } end,
    partition = function(job, part_list) return { (partitions_of(job, part_list) or ""):lower() } end,
    user = function(job) return { job.user_name or "" } end,
    script = function(job) return { (job.script or ""):sub(1, LONGEST_SCRIPT):lower() } end,
    executable = executables_of,
}

---@alias Test {column: string, glob: Glob}
---@alias CompiledRule {app: string, tests: Test[]}

---@param rule Rule
---@return CompiledRule
local function compile_rule(rule)
    local tests = {}
    for _, column in ipairs(COLUMNS) do
        local glob = filled(rule[column])
        if glob then
            glob = column == "user" and glob or glob:lower()
            tests[#tests + 1] = { column = column, glob = compile_glob(glob) }
        end
    end
    return { app = rule.app, tests = tests }
end

---@param rule CompiledRule
---@param texts table<string, string[]>
---@return boolean
local function rule_matches(rule, texts)
    for _, test in ipairs(rule.tests) do
        local matches = false
        for _, text in ipairs(texts[test.column]) do
            matches = matches or glob_matches(test.glob, text)
        end
        if not matches then
            return false
        end
    end
    return true
end

-- A rule's clue is four bytes that every job which matches it has, so a job need be tried only on
-- the rules whose clues it has.
local CLUE = "...."
local FEW_CLUES = 200 -- fewer are searched for; with more, it is quicker to look up the text's parts

---@class RuleIndex
---@field rules CompiledRule[]
---@field by_clue table<string, table<string, integer[]>> the rules' numbers, by column and clue
---@field clue_counts table<string, integer> by column
---@field without_clue integer[]

---@param rule CompiledRule
---@param visit fun(column: string, clue: string)
local function each_clue(rule, visit)
    for _, test in ipairs(rule.tests) do
        for _, piece in ipairs(test.glob) do
            for at = 1, #(piece.literal or "") - #CLUE + 1 do
                visit(test.column, piece.literal:sub(at, at + #CLUE - 1))
            end
        end
    end
end

---@return RuleIndex # each rule under the one of its clues that is rarest among all rules
local function index_rules()
    local index, uses = { rules = {}, by_clue = {}, clue_counts = {}, without_clue = {} }, {}
    for number, rule in ipairs(settings.rules) do
        index.rules[number] = compile_rule(rule)
        each_clue(index.rules[number], function(_, clue) uses[clue] = (uses[clue] or 0) + 1 end)
    end
    for number, rule in ipairs(index.rules) do
        local column, rarest
        each_clue(rule, function(its_column, clue)
            if not rarest or uses[clue] < uses[rarest] then
                column, rarest = its_column, clue
            end
        end)
        if rarest then
            local clues = index.by_clue[column] or {}
            index.clue_counts[column] = (index.clue_counts[column] or 0) + (clues[rarest] and 0 or 1)
            index.by_clue[column], clues[rarest] = clues, clues[rarest] or {}
        end
        table.insert(rarest and index.by_clue[column][rarest] or index.without_clue, number)
    end
    return index
end

---@param index RuleIndex
---@param texts table<string, string[]>
---@return table<integer[], boolean> # the lists of the rules that the job may match
local function suspects_of(index, texts)
    local suspects = { [index.without_clue] = true }
    for column, clues in pairs(index.by_clue) do
        local text = table.concat(texts[column], "\n")
        if index.clue_counts[column] < FEW_CLUES then
            for clue, numbers in pairs(clues) do
                suspects[numbers] = find(text, clue, 1, true) and true
            end
        else
            for offset = 1, #CLUE do
                for part in text:sub(offset):gmatch(CLUE) do
                    if clues[part] then
                        suspects[clues[part]] = true
                    end
                end
            end
        end
    end
    return suspects
end

---@type RuleIndex? made at the first submission, where an error cannot stop the controller
local rule_index

---@param job Job
---@param part_list table<string, Partition>
---@return string?
local function mapped_app(job, part_list)
    rule_index = rule_index or index_rules()
    local texts = setmetatable({}, { __index = function(known, column)
        known[column] = TEXTS_OF[column](job, part_list)
        return known[column]
    end })
    local rules, first = rule_index.rules, math.huge
    for numbers in pairs(suspects_of(rule_index, texts)) do
        for _, number in ipairs(numbers) do
            if number < first and rule_matches(rules[number], texts) then
                first = number
            end
        end
    end
    return rules[first] and rules[first].app
end

---@param comment string
---@return string? # the app that "fragsim:APP" names, as the profile spells it
local function commented_app(comment)
    local rest = comment:match("%f[%w]fragsim:(%S.*)")
    if not rest or settings.apps[rest] then
        return rest
    end
    local name = rest:match("^[^%s,;]*")
    if not settings.apps[name] then
        for app in pairs(settings.apps) do
            if app:lower() == name:lower() then
                return app
            end
        end
    end
    return name:sub(1, 64)
end

----------------------------------------------------------------------------------------------------
-- Whether a job can be widened
----------------------------------------------------------------------------------------------------

---@class Request
---@field ranks integer
---@field threads integer
---@field nodes integer the fewest that hold it
---@field limit integer? minutes
---@field to integer? the nodes that it is to have
---@field speedup number?
---@field new_limit integer?

-- Why a job was left alone: the word in AdminComment, and what its user is told.
local REASONS = {
    app = "the app has no profile",
    constraint = "it asks for particular nodes or cores",
    gpus = "it asks for GPUs or other generic resources",
    hetjob = "it is heterogeneous",
    interactive = "it is not a job of sbatch",
    layout = "it chooses its own layout",
    memory = "its memory might not fit on more nodes",
    narrow = "more nodes would not pay at its size",
    nodelist = "it has a node list",
    off = "its comment says fragsim:off",
    partition = "the wider job would not suit its partition",
    qos = "the wider job might break a limit of its QOS or account",
    ranks = "it does not say how many ranks it has",
    reservation = "it has a reservation",
    script = "its script may place or count the ranks itself",
    threads = "the app has no profile for its threads per rank",
}

---@param job Job
---@return string? reason
local function special_need(job)
    local per_task = (job.tres_per_task or ""):gsub("^cpu[:=]%d+$", "")
    if given(job.het_job_offset) then
        return "hetjob"
    elseif not job.script or job.cron_job then
        return "interactive" -- neither its distribution nor its commands can be seen
    elseif filled(job.tres_per_job) or filled(job.tres_per_node) or filled(job.tres_per_socket)
        or filled(per_task) or given16(job.ntasks_per_tres)
    then
        return "gpus"
    elseif filled(job.req_nodes) or filled(job.exc_nodes) then
        return "nodelist"
    elseif filled(job.reservation) then
        return "reservation"
    elseif filled(job.features) or filled(job.prefer) or filled(job.batch_features)
        or job.contiguous == 1 or given16(job.core_spec) or job.thread_spec
        or given16(job.sockets_per_node) or given16(job.cores_per_socket)
        or (given(job.pn_min_tmp_disk) or 0) > 0 or (given(job.req_switch) or 0) > 0
        or (given16(job.segment_size) or 0) > 0
    then
        return "constraint"
    end
    return nil
end

---@param job Job
---@return Request? request
---@return string? reason
local function read_request(job)
    local ranks, threads = given(job.num_tasks), given16(job.cpus_per_task) or 1
    local per_node = given16(job.ntasks_per_node)
    if not ranks and per_node and given(job.min_nodes) and job.min_nodes == job.max_nodes then
        ranks = per_node * job.min_nodes
    end
    if not ranks or ranks < 1 then
        return nil, "ranks"
    elseif threads < 1 or threads > settings.cores_per_node then
        return nil, "threads"
    end
    local nodes = ceil(ranks / floor(settings.cores_per_node / threads))
    return { ranks = ranks, threads = threads, nodes = nodes, limit = given(job.time_limit) }
end

-- The speed-ups are measured against ranks packed on the fewest nodes, in blocks.
---@param job Job
---@param request Request
---@return boolean
local function is_packed(job, request)
    local nodes, per_node = request.nodes, given16(job.ntasks_per_node)
    local environment = job.environment
    for _, name in ipairs(LAYOUT_VARIABLES) do
        if environment[name] then
            return false
        end
    end
    -- Where Slurm counts hardware threads, a CPU is a core only if the job says so.
    local counts_cores = (settings.cpus_per_core or 1) == 1 or job.threads_per_core == 1
        or request.threads == 1 and (per_node or given(job.max_nodes)) ~= nil
    local distribution = (environment.SLURM_DISTRIBUTION or "block"):lower()
    return counts_cores
        and (given(job.min_nodes) or nodes) == nodes and (given(job.max_nodes) or nodes) == nodes
        and (not per_node or ceil(request.ranks / per_node) == nodes
            and per_node * request.threads <= settings.cores_per_node)
        and job.min_cpus == request.ranks * request.threads -- fewer with --overcommit
        and (given16(job.pn_min_cpus) or 1) <= request.threads and not given(job.max_cpus)
        and not given16(job.ntasks_per_socket) and (given16(job.ntasks_per_board) or 0) == 0
        and (given16(job.ntasks_per_core) or 1) == 1 and (given16(job.threads_per_core) or 1) == 1
        and (given16(job.shared) or 0) == 0
        and find(distribution, "^block[:%l*]*$") ~= nil
end

---@return integer
local function cpus_per_node()
    return settings.cores_per_node * (settings.cpus_per_core or 1)
end

---@param job Job
---@param partition Partition
---@return number? # what the job holds of a whole node; nil if that is not known
local function node_megabytes(job, partition)
    local per_node, per_cpu = job.min_mem_per_node, job.min_mem_per_cpu
    if not per_node and not per_cpu then
        per_node, per_cpu = partition.def_mem_per_node, partition.def_mem_per_cpu
    end
    local megabytes = per_node or per_cpu and per_cpu * cpus_per_node() or 0
    return megabytes > 0 and megabytes or settings.node_megabytes
end

-- A whole node's CPUs all count towards --mem-per-cpu, and only a few nodes may have a large --mem.
---@param job Job
---@param request Request
---@param partition Partition
---@return boolean
local function memory_fits(job, request, partition)
    local megabytes = node_megabytes(job, partition)
    if (job.min_mem_per_node or job.min_mem_per_cpu or 0) == 0 then
        return (megabytes or 0) <= (settings.node_megabytes or math.huge)
    end
    local most_per_node, most_per_cpu = partition.max_mem_per_node or 0, partition.max_mem_per_cpu or 0
    -- Past MaxMemPerCPU, Slurm would give each rank more CPUs.
    local per_cpu = job.min_mem_per_cpu
        or megabytes / (floor(request.ranks / request.to) * request.threads)
    return megabytes <= (settings.node_megabytes or node_megabytes({}, partition) or 0)
        and (most_per_node == 0 or megabytes <= most_per_node)
        and (most_per_cpu == 0 or per_cpu <= most_per_cpu)
end

---@param request Request
---@param partition Partition
---@return boolean
local function partition_fits(request, partition)
    local FORCED_SHARING = 0x8000
    return (not settings.partitions or settings.partitions[partition.name] == true)
        and partition.total_cpus == partition.total_nodes * cpus_per_node()
        and request.to <= math.min(partition.total_nodes, partition.max_nodes)
        and request.nodes >= partition.min_nodes
        and partition.max_cpus_per_node >= cpus_per_node() and not given(partition.max_cpus_per_socket)
        and partition.max_share <= FORCED_SHARING + 1
        and (request.limit or 0) <= partition.max_time
end

-- Slurm shows a script no limit of a QOS or an association, so the settings list them.
---@param job Job
---@param request Request
---@param partition Partition
---@return boolean
local function limits_allow(job, request, partition)
    local minutes = request.new_limit or request.limit or given(partition.default_time)
        or given(partition.max_time) or math.huge
    local megabytes = node_megabytes(job, partition) or math.huge
    local function allows(kind, name, if_unlisted)
        local limits = (settings.limits or {})[kind] or {}
        local limit = limits[name] or limits["*"]
        if not limit then
            return if_unlisted
        end
        return request.to <= (limit.nodes or math.huge)
            and request.to * minutes <= (limit.node_minutes or math.huge)
            and request.to * megabytes <= (limit.megabytes or math.huge)
    end
    -- Only a Slurm with accounting knows a default account, and there every job has a QOS.
    local names = filled(job.qos) or job.default_qos or (job.assoc_qos or ""):match("^[^,]+$")
        or job.default_account and "normal" or ""
    for name in (names .. "," .. (partition.qos or "")):gmatch("[^,]+") do
        if not allows("qos", name:lower(), false) then
            return false
        end
    end
    return allows("accounts", (account_of(job) or ""):lower(), true) and allows("users", job.user_name, true)
end

---@param job Job
---@param request Request
---@param part_list table<string, Partition>
---@return string? reason
local function broken_limit(job, request, part_list)
    local names = partitions_of(job, part_list) or ""
    if not find(names, "[^,]") then
        return "partition"
    end
    for name in names:gmatch("[^,]+") do
        local partition = part_list[name]
        if not partition or not partition_fits(request, partition) then
            return "partition"
        elseif not memory_fits(job, request, partition) then
            return "memory"
        elseif not limits_allow(job, request, partition) then
            return "qos"
        end
    end
    return nil
end

---@param job Job
---@param app string
---@param part_list table<string, Partition>
---@return Request? request
---@return string? reason why the job is left alone, if it is
local function plan(job, app, part_list)
    local request, reason = read_request(job)
    reason = special_need(job) or not settings.apps[app] and "app" or reason
    if reason then
        return request, reason
    elseif not settings.apps[app][request.threads] then
        return request, request.threads > 1 and "threads" or "narrow"
    elseif not is_packed(job, request) then
        return request, "layout"
    end
    local to, speedup = width(app, request.ranks, request.threads)
    if not to or to <= request.nodes or to > request.ranks then
        return request, "narrow"
    end
    request.to, request.speedup = to, speedup
    -- A range may get no extra node, and so needs all its time.
    if settings.limit_rule == "scaled" and settings.mode == "always" and (request.limit or 0) > 0 then
        local scaled = math.max(ceil(request.limit / speedup - 1e-9), given(job.time_min) or 1)
        request.new_limit = math.min(scaled, request.limit)
    end
    return request, broken_limit(job, request, part_list)
        or not script_follows_slurm(job, request) and "script" or nil
end

----------------------------------------------------------------------------------------------------
-- Changing the job
----------------------------------------------------------------------------------------------------

local MARK = "fragsim:v="

-- Park and Miller's generator, since math.random's sequence belongs to the site's script.
local MODULUS = 2147483647
local draw = (os.time() + floor(os.clock() * 1e6)) % (MODULUS - 1) + 1

---@return boolean
local function is_control()
    for _ = 1, 3 do
        draw = draw * 48271 % MODULUS
    end
    return draw / MODULUS * 100 < settings.control_percent
end

---@alias Outcome {did: string, app: string, request: Request?, why: string?}

---@param outcome Outcome
---@return string # one word, which holds no separator of sacct's
local function record_of(outcome)
    local request = outcome.request or {}
    local app = outcome.app:gsub("[^A-Za-z0-9._+-]", function(c) return format("%%%02X", c:byte()) end)
    local record = format("%s1,did=%s,app=%s", MARK, outcome.did, app)
    local function add(pattern, value)
        record = value and record .. format(pattern, value) or record
    end
    add(",ranks=%d", request.ranks)
    add(",threads=%d", request.threads)
    add(",nodes=%d", request.nodes)
    add(",limit=%d", request.limit)
    if not outcome.why then
        add(",to=%d", request.to)
        add(",newlimit=%d", request.new_limit)
        add(",speedup=%.6g", request.speedup)
        add(",mode=%s", (outcome.did == "control" or outcome.did == "shadow") and settings.mode)
        add(",control=%g", outcome.did ~= "shadow" and settings.control_percent)
    end
    add(",why=%s", outcome.why)
    return record
end

---@param outcome Outcome
---@return string
local function message_of(outcome)
    local request, app = outcome.request, outcome.app:gsub("%c", "?")
    if outcome.why then
        return format("fragsim: this %s job is unchanged, as %s.", app, REASONS[outcome.why])
    elseif outcome.did == "control" then
        return format("fragsim: this %s job is unchanged, as it was drawn to be a control.", app)
    end
    local nodes = outcome.did == "range" and format("%d to %d nodes", request.nodes, request.to)
        or format("%d nodes, not %d,", request.to, request.nodes)
    local limit = request.new_limit and format(" and a limit of %d min, not %d", request.new_limit, request.limit)
    return format("fragsim: this %s job gets %s for its %d ranks%s. --comment=fragsim:off prevents that.",
        app, nodes, request.ranks, limit or "")
end

---@alias Change {[1]: table, [2]: string, [3]: any} sets a field of a table

---@param job Job
---@param request Request
---@return Change[]
local function widening(job, request)
    local NTASKS_SET = 0x4000
    local environment = job.environment
    local fewest = settings.mode == "range" and request.nodes or request.to
    local changes = {
        { job, "min_nodes", fewest },
        { job, "max_nodes", request.to },
        { job, "shared", 0 }, -- Slurm spreads ranks evenly only over whole nodes
        { job, "ntasks_per_node", NO_VAL16 },
        { job, "num_tasks", request.ranks },
    }
    if request.new_limit then
        changes[#changes + 1] = { job, "time_limit", request.new_limit }
    end
    if floor(job.bitflags / NTASKS_SET) % 2 == 0 then
        changes[#changes + 1] = { job, "bitflags", job.bitflags + NTASKS_SET }
    end
    -- sbatch has already written the old request into the environment, where srun reads it.
    for name, value in pairs({
        SLURM_NTASKS = request.ranks,
        SLURM_NPROCS = request.ranks,
        SLURM_NTASKS_PER_NODE = environment.SLURM_NTASKS_PER_NODE and ceil(request.ranks / fewest),
    }) do
        changes[#changes + 1] = { environment, name, format("%d", value) }
    end
    return changes
end

-- Makes all the changes or none.
---@param changes Change[]
local function apply(changes)
    local before = {}
    local is_done, problem = pcall(function()
        for i, change in ipairs(changes) do
            before[i] = change[1][change[2]]
            change[1][change[2]] = change[3]
        end
    end)
    if not is_done then
        for i, change in ipairs(changes) do
            if before[i] ~= nil then
                pcall(function() change[1][change[2]] = before[i] end)
            end
        end
        error(problem, 0)
    end
end

---@param job Job
---@param part_list table<string, Partition>
---@return Outcome? # nil for a job that is not matched
local function decide(job, part_list)
    local comment = job.comment or ""
    local is_exempt = find(comment:lower(), "%f[%w]fragsim:off%f[^%w_-]")
    local app = not is_exempt and commented_app(comment) or mapped_app(job, part_list)
    if not filled(app) then
        return nil
    elseif is_exempt then
        return { did = "left", app = app, why = "off" }
    end
    local request, why = plan(job, app, part_list)
    local did = why and "left" or settings.shadow and "shadow" or is_control() and "control"
        or settings.mode == "range" and "range" or "widened"
    return { did = did, app = app, request = request, why = why }
end

---@param job Job
---@param part_list table<string, Partition>
local function handle(job, part_list)
    local site_comment = filled(job.admin_comment)
    local outcome = not find(site_comment or "", MARK, 1, true) and decide(job, part_list)
    if not outcome then
        return
    end
    local is_widened = outcome.did == "widened" or outcome.did == "range"
    local changes, message = is_widened and widening(job, outcome.request) or {}, message_of(outcome)
    local record = (site_comment and site_comment .. " " or "") .. record_of(outcome)
    changes[#changes + 1] = { job, "admin_comment", record }
    apply(changes)
    if not settings.shadow then
        pcall(slurm.log_user, "%s", message)
    end
end

---@param job Job
---@param part_list table<string, Partition>
---@return integer # always success
local function submit(job, part_list)
    local is_done, problem = pcall(handle, job, part_list)
    if not is_done then
        pcall(slurm.log_error, "fragsim left a job as it was: %s", tostring(problem))
    end
    return slurm.SUCCESS
end

slurm_job_submit = slurm_job_submit or submit
-- Only a submission is widened: an update is its user's own wish, and a requeue calls no script.
slurm_job_modify = slurm_job_modify or function() return slurm.SUCCESS end

return { submit = submit, width = width, settings = settings }
