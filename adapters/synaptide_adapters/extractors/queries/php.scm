(class_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @class
(trait_declaration name: (_) @name body: (_) @body) @class
(enum_declaration name: (_) @name body: (_) @body) @class
(base_clause (_) @base)
(use_declaration [(name) (qualified_name)] @base)
(class_interface_clause (_) @interface)
(function_definition name: (_) @name return_type: (_)? @type body: (_) @body) @function
(method_declaration name: (_) @name return_type: (_)? @type body: (_)? @body) @function
(const_element . (name) @name) @constant
(enum_case name: (_) @name) @constant
(const_declaration) @wrapper
(property_declaration type: (_) @type (property_element name: (variable_name (name) @field)))
(property_promotion_parameter type: (_) @type name: (variable_name (name) @field))

(simple_parameter type: (_)? @type name: (_) @local)
(assignment_expression left: (variable_name) @local right: (_) @value)

(foreach_statement (_) [(variable_name) @local (pair (variable_name) @local)])
(catch_clause type: (_) @type name: (_) @local)

[(namespace_use_declaration) @import (namespace_definition name: (_) @import)]
(namespace_definition name: (_) @package)
(namespace_use_clause . [(name) (qualified_name)] @path alias: (_)? @alias)
(namespace_use_declaration (namespace_name) @prefix body: (_) @list)
[(require_expression) (require_once_expression) (include_expression) (include_once_expression)] @import
([(require_expression [(string) (encapsed_string)] @module @everything)
  (require_once_expression [(string) (encapsed_string)] @module @everything)
  (require_expression (binary_expression right: [(string) (encapsed_string)] @module @everything))
  (require_once_expression (binary_expression right: [(string) (encapsed_string)] @module @everything))])

(comment) @comment
[(string) (encapsed_string) (heredoc) (nowdoc)] @string
(parenthesized_expression) @parentheses
[(binary_expression) (unary_op_expression) (conditional_expression) (cast_expression)] @group

[(name) (variable_name) (relative_scope)] @use
["->" "?->" "::"] @dot
[(namespace_name "\\" @dot) (qualified_name (namespace_name) . "\\" @dot)]
; A name such as `\DateTime` is in no namespace, so it is not the file's own of that name.
(qualified_name . "\\" @dot . (name))
(arguments) @arguments
(object_creation_expression [(name) (qualified_name)] @called)
(argument name: (_) @declared)
(parenthesized_expression (object_creation_expression [(name) (qualified_name)] @type)) @cast
