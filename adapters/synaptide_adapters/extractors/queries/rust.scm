(struct_item name: (_) @name body: (_)? @body) @class
(enum_item name: (_) @name body: (_) @body) @class
(union_item name: (_) @name body: (_) @body) @class
(trait_item name: (_) @name body: (_) @body) @class
(type_item name: (_) @name) @class
(impl_item trait: (_)? @interface type: (_) @name) @extension
(function_item name: (_) @name return_type: (_)? @type body: (_) @body) @function
(function_signature_item name: (_) @name) @function
(macro_definition name: (_) @name) @function
[(const_item name: (_) @name type: (_) @type) (static_item name: (_) @name type: (_) @type)] @constant
(field_declaration name: (_) @field type: (_) @type)
(attribute_item) @attribute

(parameter pattern: (identifier) @local type: (_) @type)
(let_declaration pattern: (identifier) @local type: (_)? @type value: (_)? @value)
(closure_parameters (identifier) @local)
(tuple_pattern (identifier) @local)
(for_expression pattern: (identifier) @local)

(use_declaration argument: (_) @import)

[(line_comment) (block_comment)] @comment
[(string_literal) (raw_string_literal) (char_literal)] @string
(parenthesized_expression) @parentheses
[(binary_expression) (unary_expression) (type_cast_expression) (reference_expression)] @group
