-- Uses Cardinal through editors/neovim/cardinal.lua, and prints what it saw as JSON.

local function wait_for(what, condition)
  assert(vim.wait(300000, condition, 50), "timed out waiting for " .. what)
end

local state
vim.lsp.handlers["cardinal/status"] = function(_, status)
  state = status.state
end

vim.cmd("filetype plugin on")
dofile(arg[1])
local seen = {}

vim.cmd.edit("shop/shipping.py")
wait_for("a diagnostic", function()
  return #vim.diagnostic.get(0) > 0
end)
seen.diagnostics = vim.tbl_map(function(each)
  local text = vim.api.nvim_buf_get_text(0, each.lnum, each.col, each.end_lnum, each.end_col, {})
  return each.code .. " " .. text[1]
end, vim.diagnostic.get(0))

wait_for("the index", function()
  return state == "ready"
end)
vim.cmd("CardinalSearch make photos smaller")
wait_for("results", function()
  return #vim.fn.getqflist() > 0
end)
vim.cmd.cfirst()
seen.landed = { vim.fn.expand("%:."), vim.fn.expand("<cword>") }

vim.cmd.edit("shop/money.py")
vim.fn.search("class \\zsMoney")
vim.lsp.buf.hover()
wait_for("the hover", function()
  return vim.b.lsp_floating_preview ~= nil
end)
local popup = vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview)
seen.hover = table.concat(vim.api.nvim_buf_get_lines(popup, 0, -1, false), "\n")

local function offered()
  return vim.tbl_filter(function(name)
    return #vim.lsp.get_clients({ bufnr = 0, method = "textDocument/" .. name }) > 0
  end, { "hover", "definition", "rename", "references", "prepareCallHierarchy" })
end
wait_for("rename among cards", function()
  return vim.list_contains(offered(), "rename")
end)
seen.withCards = offered()

vim.cmd.edit("page.css")
wait_for("the server", function()
  return #offered() > 0
end)
seen.withoutCards = offered()
seen.omnifunc = vim.bo.omnifunc

io.stdout:write(vim.json.encode(seen))
