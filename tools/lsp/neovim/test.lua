-- A writer's visit to a copy of scripts/shop, by the keys that the manual gives. `.ci/editors` runs it.

local PATIENCE_MS = 20000

---@param what string
---@param is_so fun(): any
local function await(what, is_so)
  assert(vim.wait(PATIENCE_MS, function() return is_so() and true or false end, 10), "never saw " .. what)
end

---@param keys string
local function press(keys)
  vim.api.nvim_feedkeys(vim.api.nvim_replace_termcodes(keys, true, false, true), "tx", false)
end

---@param text string
local function go_to(text)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search("\\V" .. text, "c") > 0, "there is no " .. text)
end

---@return string
local function from_cursor()
  return vim.fn.getline("."):sub(vim.fn.col("."))
end

---@param buffer integer
---@param code string
---@return string underlined
local function await_finding(buffer, code)
  local found
  await(code, function()
    found = vim.tbl_filter(function(it) return it.code == code end, vim.diagnostic.get(buffer))[1]
    return found
  end)
  local line = vim.api.nvim_buf_get_lines(buffer, found.lnum, found.lnum + 1, true)[1]
  return line:sub(found.col + 1, found.end_col)
end

local function await_no_findings()
  await("the findings go", function() return #vim.diagnostic.get() == 0 end)
end

---@param file string
local function edit(file)
  vim.cmd("edit " .. file)
  await("the server attach", function()
    local _, client = next(vim.lsp.buf_get_clients(0))
    return client and client.initialized
  end)
end

local function a_mistake_is_underlined_after_wide_letters_and_goes_when_mended()
  edit("bakery.rules")
  press('Go<CR>Rule sing:<CR>  Action: sing("🥐 é 市場", Tune)<Esc>')
  assert(await_finding(0, "unbound-variable") == "Tune")
  go_to("Tune")
  press("cw$cry<Esc>o  Cooldown: 60<Esc>")
  await_no_findings()
end

local function completion_fills_in_a_param_after_wide_letters()
  go_to("$cry)")
  press("c4l$gre<Esc>")
  -- Neovim uses the answer only if it is still in Insert mode when that comes.
  function _G.await_completion()
    await("the completion", function() return vim.fn.getline("."):find("greeting") end)
  end
  press("a<C-X><C-O><Cmd>lua await_completion()<CR><Esc>")
  assert(vim.fn.getline(".") == '  Action: sing("🥐 é 市場", $greeting)', vim.fn.getline("."))
end

local function definition_leads_into_the_included_file()
  go_to("shopkeeper")
  press("gd")
  await("the template", function() return vim.fn.expand("%:t") == "shopkeeper.rules" end)
  go_to("stock(Item) -= 1")
  press("gd")
  await("the declaration", function() return #vim.fn.getqflist() > 0 end)
  vim.cmd("cclose | cfirst")
  assert(vim.fn.expand("%:t") == "fishmonger.csv" and from_cursor():find("^stock%(item%) = 2"))
  edit("shopkeeper.rules")
end

local function hover_tells_who_raises_reads_and_consumes()
  go_to("at_counter(.me)")
  press("K")
  local popup
  await("the pop-up", function()
    popup = vim.b.lsp_floating_preview
    return popup
  end)
  local text = table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(popup), 0, -1, true), "\n")
  assert(text:find("Raised by.*step up.*Read by.*shoo the gulls.*Consumed by.*greet"), text)
  vim.api.nvim_win_close(popup, true)
end

local function references_fill_the_quickfix_list()
  vim.fn.setqflist({})
  go_to("at_counter(.me)")
  press("gr")
  await("the references", function() return #vim.fn.getqflist() > 0 end)
  assert(#vim.fn.getqflist() == 4)
  for _, place in ipairs(vim.fn.getqflist()) do
    assert(place.text:sub(place.col):find("^at_counter"), vim.inspect(place))
  end
  vim.cmd("cclose")
end

local function an_unsaved_template_is_felt_by_its_includer()
  edit("shopkeeper.rules")
  press("ggOparam awning<Esc>")
  assert(await_finding(vim.fn.bufnr("bakery.rules"), "unfilled-param") == "shopkeeper")
  press("dd")
  await_no_findings()
end

local steps = {
  a_mistake_is_underlined_after_wide_letters_and_goes_when_mended,
  completion_fills_in_a_param_after_wide_letters,
  definition_leads_into_the_included_file,
  hover_tells_who_raises_reads_and_consumes,
  references_fill_the_quickfix_list,
  an_unsaved_template_is_felt_by_its_includer,
}
vim.o.autoindent = false
for _, step in ipairs(steps) do
  local passed, failure = xpcall(step, debug.traceback)
  if not passed then
    io.stderr:write("\n", failure, "\n", vim.inspect(vim.diagnostic.get()), "\n")
    vim.cmd("cquit")
  end
end
io.stdout:write("\nNeovim passed ", #steps, " steps.\n")
vim.cmd("qall!")
