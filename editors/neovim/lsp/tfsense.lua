---@brief
---
--- A Terraform and OpenTofu language server with the providers' schemas built in.
---
--- `:LspTfsenseDocs` opens the documentation of the type or argument at the cursor.

---@type vim.lsp.Config
return {
  cmd = { 'tfsense', 'serve' },
  filetypes = { 'terraform', 'terraform-vars', 'opentofu', 'opentofu-vars' },
  -- In order of preference: the widest root lets the server see a module's callers.
  root_markers = { '.git', '.tfsense.toml', '.terraform.lock.hcl' },
  on_attach = function(_, bufnr)
    vim.api.nvim_buf_create_user_command(bufnr, 'LspTfsenseDocs', function()
      vim.lsp.buf.code_action({
        apply = true,
        filter = function(action)
          return vim.tbl_get(action, 'command', 'command') == 'tfsense.openDocumentation'
        end,
      })
    end, { desc = 'Open the documentation of the type or argument at the cursor' })
  end,
}
