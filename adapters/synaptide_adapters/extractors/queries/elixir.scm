; To the grammar, every definition is a call of a macro.
(call target: (identifier) @_macro (arguments . (alias) @name) (do_block) @body
  (#any-of? @_macro "defmodule" "defprotocol")) @class
(call target: (identifier) @_macro
  (arguments . [
    (identifier) @name
    (call target: (identifier) @name)
    (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")])
  (do_block)? @body
  (#any-of? @_macro "def" "defp" "defmacro" "defmacrop" "defguard" "defguardp" "defdelegate")) @function
(unary_operator operator: "@" operand: (call target: (identifier) @name (arguments))
  (#not-match? @name "^((module|type)?doc|spec|typep?|opaque|callback|impl|behaviour|derive|(module)?tag|deprecated|enforce_keys)$")) @constant
(unary_operator operator: "@" operand: (call target: (identifier) @_name (arguments . (alias) @interface))
  (#eq? @_name "behaviour"))
((unary_operator operator: "@" operand: (call target: (identifier) @_name)) @attribute (#any-of? @_name "doc" "spec" "impl"))
((unary_operator operator: "@" operand: (call target: (identifier) @_name)) @declared (#any-of? @_name "spec" "callback"))

(binary_operator left: (identifier) @local operator: "=")
(stab_clause left: (arguments (identifier) @local))
(call target: (identifier) @_macro
  (arguments . [(call (arguments (identifier) @local)) (binary_operator left: (call (arguments (identifier) @local)))])
  (#any-of? @_macro "def" "defp"))

((call target: (identifier) @_macro) @import (#any-of? @_macro "alias" "import"))
(call target: (identifier) @_macro (arguments . (alias) @path .) (#eq? @_macro "alias"))
(call target: (identifier) @_macro (arguments . (alias) @path (keywords (pair value: (alias) @alias))) (#eq? @_macro "alias"))
(call target: (identifier) @_macro (arguments . (dot left: (alias) @prefix right: (tuple) @list)) (#eq? @_macro "alias"))
(call target: (identifier) @_macro (arguments . (dot right: (tuple (alias) @path))) (#eq? @_macro "alias"))
(call target: (identifier) @_macro (arguments . (alias) @path @everything) (#eq? @_macro "import"))

(comment) @comment
[(string) (charlist) (sigil)] @string

[(identifier) (alias)] @use
(dot "." @dot)
(call (arguments) @arguments)
(binary_operator operator: "|>" right: (identifier) @called)
