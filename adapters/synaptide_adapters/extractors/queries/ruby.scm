(class name: (_) @name body: (_)? @body) @class
(module name: (_) @name body: (_)? @body) @class
(superclass (_) @base)
(body_statement (call !receiver method: (identifier) @_called arguments: (argument_list [(constant) (scope_resolution)] @base)
  (#any-of? @_called "include" "extend" "prepend")))
(method name: (_) @name body: (_)? @body) @function
(singleton_method name: (_) @name body: (_)? @body) @function
[(singleton_method name: (_) @static) (singleton_class (body_statement (method name: (_) @static)))]
(assignment left: (constant) @name) @constant
(assignment left: (instance_variable) @field right: (_) @value)

(assignment left: (identifier) @local right: (_) @value)
(method_parameters [(identifier) @local (_ name: (identifier) @local)])
(block_parameters (identifier) @local)
(left_assignment_list (identifier) @local)

(call !receiver method: (identifier) @_called arguments: (argument_list . (string) @module @everything)
  (#eq? @_called "require"))
(call !receiver method: (identifier) @_called arguments: (argument_list . (string) @module @everything @relative)
  (#eq? @_called "require_relative"))

(comment) @comment
[(string) (heredoc_body) (regex) (string_array) (symbol_array)] @string
(argument_list) @parentheses
(argument_list) @group

[(identifier) (constant) (instance_variable) (self)] @use
[(call operator: _ @dot) (scope_resolution scope: (_) "::" @dot)]
(call arguments: (_) @arguments)
(call block: (_) @passes)
; An alias uses the method that it names second.
(alias name: (_) @declared)
(alias alias: (simple_symbol) @use)
((call !receiver method: (identifier) @_called arguments: (argument_list . (_) . (simple_symbol) @use))
  (#eq? @_called "alias_method"))
