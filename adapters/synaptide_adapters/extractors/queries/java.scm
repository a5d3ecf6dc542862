(class_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @class
(enum_declaration name: (_) @name body: (_) @body) @class
(record_declaration name: (_) @name body: (_) @body) @class
(annotation_type_declaration name: (_) @name body: (_) @body) @class
(superclass (_) @base)
(extends_interfaces (type_list (_) @base))
(super_interfaces (type_list (_) @interface))
(method_declaration type: (_) @type name: (_) @name body: (_)? @body) @function
(constructor_declaration name: (_) @name body: (_) @body) @function
(field_declaration type: (_) @type . declarator: (variable_declarator name: (_) @name)) @variable
(constant_declaration type: (_) @type . declarator: (variable_declarator name: (_) @name)) @constant
(enum_constant name: (_) @name) @constant

(formal_parameter type: (_) @type name: (_) @local)
(local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @local value: (_)? @value))
(enhanced_for_statement type: (_) @type name: (_) @local)

[(import_declaration) (package_declaration)] @import

[(line_comment) (block_comment)] @comment
[(string_literal) (character_literal)] @string
(parenthesized_expression) @parentheses
[(binary_expression) (unary_expression) (ternary_expression) (cast_expression)] @group
