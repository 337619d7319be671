--- What a user does in Neovim. Each step waits until the editor has caught up.
local user = {}

local patience = tonumber(vim.env.PATIENCE_MS)

---@param what string
---@param condition fun(): any
function user.wait_for(what, condition)
  if not vim.wait(patience, condition, 20) then
    error(('gave up waiting for %s; the findings are %s'):format(what, vim.inspect(user.findings())))
  end
end

---@param path string
function user.open(path)
  vim.cmd.edit(path)
  user.wait_for('the server', function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end)
end

--- Puts the cursor on the first occurrence of `text`.
---@param text string
function user.point_at(text)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search('\\V\\C' .. text, 'c') > 0, 'the buffer has no ' .. text)
end

---@param keys string
function user.press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), 'xt', false)
end

---@return { source: string, rule: string, text: string }[]
function user.findings()
  return vim.tbl_map(function(found)
    local marked = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})
    return { source = found.source, rule = found.code, text = table.concat(marked, '\n') }
  end, vim.diagnostic.get(0))
end

---@param count integer
---@return { source: string, rule: string, text: string }[]
function user.wait_for_findings(count)
  user.wait_for(count .. ' findings', function() return #vim.diagnostic.get(0) == count end)
  return user.findings()
end

---@param action fun()
local function edit_and_save(action)
  local before = vim.api.nvim_buf_get_lines(0, 0, -1, true)
  action()
  user.wait_for('an edit', function() return not vim.deep_equal(vim.api.nvim_buf_get_lines(0, 0, -1, true), before) end)
  vim.cmd('silent wall')
end

--- Starts the code action at the cursor that has this title.
---@param title string
function user.choose_action(title)
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title == title end })
end

---@param title string
function user.apply_action_and_save(title)
  edit_and_save(function() user.choose_action(title) end)
end

---@param new_name string
function user.rename_and_save(new_name)
  edit_and_save(function() vim.lsp.buf.rename(new_name) end)
end

--- Types `keys`, which must end in Insert mode, then completes with CTRL-X CTRL-O and takes the first item.
---@param keys string
function user.complete_after(keys)
  vim.o.completeopt = 'menuone,noinsert'
  -- The wait is one of the keys: a script leaves Insert mode, where the answer arrives, when its keys run out.
  vim.keymap.set('i', '<F2>', function()
    user.wait_for('the completion menu', function() return vim.fn.pumvisible() == 1 end)
  end)
  user.press(keys .. '<C-x><C-o><F2><C-y><Esc>')
end

return user
