(type_spec name: (_) @name type: (_) @body) @class
(type_alias name: (_) @name) @class
[(type_declaration . (_) .) (const_declaration . (_) .) (var_declaration . (_) .)] @wrapper
(field_declaration !name type: (_) @base)
(type_elem . (_) @base .)
(function_declaration name: (_) @name result: (_)? @type body: (_)? @body) @function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner))
  name: (_) @name result: (_)? @type body: (_)? @body) @function
(method_elem name: (_) @name) @function
(const_spec . name: (_) @name) @variable
(var_spec . name: (_) @name type: (_)? @type value: (_)? @value) @variable
(field_declaration name: (_) @field type: (_) @type)

(parameter_declaration name: (_) @local type: (_) @type)
(short_var_declaration left: (expression_list . (identifier) @local) right: (_) @value)
(short_var_declaration left: (expression_list (_) (identifier) @local))
(range_clause left: (expression_list (identifier) @local))
[(func_literal) (function_type) (block) (if_statement) (for_statement) (type_switch_statement) (expression_case)] @scope
(variadic_parameter_declaration name: (_) @local)
(type_switch_statement alias: (expression_list (identifier) @local))

[(import_spec) (package_clause)] @import
(package_clause (_) @package)
(import_spec !name path: (_) @module @binds)
(import_spec name: [(package_identifier) @alias (dot) @everything (blank_identifier)] path: (_) @module)

(comment) @comment
[(interpreted_string_literal) (raw_string_literal) (rune_literal)] @string
(parenthesized_expression) @parentheses
[(binary_expression) (unary_expression)] @group

; Of several results, the first counts.
(function_declaration name: (_) @name result: (parameter_list . (parameter_declaration type: (_) @type))) @function
(method_declaration name: (_) @name result: (parameter_list . (parameter_declaration type: (_) @type))) @function
(method_elem name: (_) @name result: [(parameter_list . (parameter_declaration type: (_) @type)) (_) @type]) @function

[(identifier) (type_identifier) (field_identifier) (package_identifier)] @use
[(selector_expression "." @dot) (qualified_type "." @dot)]
(argument_list) @arguments
[(type_arguments) (literal_value)] @passes
; The grammar cannot tell `Map[int](x)` from a conversion or from an element of a list.
[(call_expression function: (index_expression operand: (_) @called)) (type_conversion_expression type: (generic_type type: (_) @called))]
(type_assertion_expression type: (_) @type) @cast
(parenthesized_expression [(composite_literal type: (_) @type) (unary_expression operand: (composite_literal type: (_) @type))]) @cast
((call_expression function: (identifier) @_called arguments: (argument_list . (_) @type .)) @cast (#eq? @_called "new"))
