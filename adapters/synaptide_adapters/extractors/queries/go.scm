(type_spec name: (_) @name type: (_) @body) @class
(type_alias name: (_) @name) @class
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
(func_literal) @closure

(import_spec) @import

(comment) @comment
[(interpreted_string_literal) (raw_string_literal) (rune_literal)] @string
(parenthesized_expression) @parentheses
[(binary_expression) (unary_expression)] @group
