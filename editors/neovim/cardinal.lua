-- Cardinal for Neovim 0.11 or later. Copy this file to ~/.config/nvim/plugin/.

vim.lsp.config("cardinal", {
  cmd = { "cardinal", "lsp" },
  root_markers = { { ".git", "cardinal.toml", ".llmnav" } },
  workspace_required = true,
  init_options = {
    registerAsNeeded = true,
    -- Set these to true for languages that have no language server of their own.
    references = { enabled = false },
    callHierarchy = { enabled = false },
    workspaceSymbols = { enabled = false },
  },
  -- Otherwise `grr` would find "no references" in files without cards, instead of no server.
  capabilities = { textDocument = { references = { dynamicRegistration = true } } },
  on_init = function(client)
    -- Neovim would replace a file type's own omnifunc with one that completes nothing but cards.
    local supports_method = client.supports_method
    function client:supports_method(method, buffer)
      local omnifunc = vim.bo[type(buffer) == "number" and buffer or 0].omnifunc
      local is_taken = omnifunc ~= "" and not omnifunc:find("vim.lsp", 1, true)
      return not (method == "textDocument/completion" and is_taken)
        and supports_method(self, method, buffer)
    end
  end,
})
vim.lsp.enable("cardinal")

local function show_list(title, items)
  vim.fn.setqflist({}, " ", { title = title, items = items })
  vim.cmd.copen()
end

-- What a code lens runs.
vim.lsp.commands["cardinal.showDependents"] = function(command, context)
  local encoding = vim.lsp.get_client_by_id(context.client_id).offset_encoding
  show_list("Dependents", vim.lsp.util.locations_to_items(command.arguments[3], encoding))
end

local function item_of(hit, encoding)
  local location = { uri = hit.location.uri, range = hit.selectionRange }
  local item = vim.lsp.util.locations_to_items({ location }, encoding)[1]
  local purpose = type(hit.purpose) == "string" and hit.purpose or ""
  item.text = hit.qualifiedName .. (hit.isCoreModule and " ★  " or "  ") .. purpose
  return item
end

vim.api.nvim_create_user_command("CardinalSearch", function(command)
  local client = vim.lsp.get_clients({ name = "cardinal", bufnr = 0 })[1]
    or vim.lsp.get_clients({ name = "cardinal" })[1]
  if not client then
    return vim.notify("Cardinal is not running. Open a file of a project.", vim.log.levels.WARN)
  end
  client:request("workspace/semanticSearch", { query = command.args, limit = 20 }, function(err, reply)
    if err then
      return vim.notify(err.message, vim.log.levels.ERROR)
    end
    -- One by one, since locations_to_items would sort the hits by path.
    local items = vim.tbl_map(function(hit)
      return item_of(hit, client.offset_encoding)
    end, reply.results)
    local state = reply.status.state
    show_list(command.args .. (state == "ready" and "" or " (index: " .. state .. ")"), items)
  end)
end, { nargs = "+", desc = "Search code with Cardinal" })
