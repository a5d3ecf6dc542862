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
(type_parameter name: (_) @local)
(type_parameter name: (_) @local bounds: (trait_bounds . (_) @type))
(closure_parameters (identifier) @local)
(tuple_pattern (identifier) @local)
(for_expression pattern: (identifier) @local)

(let_declaration pattern: (tuple_struct_pattern type: (_) @_wrapper . (identifier) @local .) value: (_) @value
  (#any-of? @_wrapper "Some" "Ok"))
(let_condition pattern: (tuple_struct_pattern type: (_) @_wrapper . (identifier) @local .) value: (_) @value
  (#any-of? @_wrapper "Some" "Ok"))
(tuple_struct_pattern type: (_) (identifier) @local)
[(ref_pattern (identifier) @local) (mut_pattern (identifier) @local) (reference_pattern (identifier) @local)]
(field_pattern name: (shorthand_field_identifier) @local)
[(block) (closure_expression) (match_arm) (if_expression) (for_expression) (while_expression)] @scope

(use_declaration) @import
[(use_declaration argument: [(identifier) (scoped_identifier)] @path) (use_list [(identifier) (scoped_identifier) (self)] @path)]
(use_wildcard) @path
(mod_item name: (_) @inner_module body: (_))
(use_as_clause path: (_) @path alias: (_) @alias)
(scoped_use_list path: (_) @prefix list: (_) @list)
(extern_crate_declaration name: (_) @path alias: (_) @alias)

[(line_comment) (block_comment)] @comment
[(string_literal) (raw_string_literal) (char_literal)] @string
(parenthesized_expression) @parentheses
[(binary_expression) (unary_expression) (type_cast_expression) (reference_expression)] @group

[(identifier) (type_identifier) (field_identifier) (self) (super) (crate)] @use
["." "::"] @dot
[(arguments) @arguments (macro_invocation (token_tree) @arguments) (token_tree (token_tree "(") @arguments)]
[(type_arguments) (field_initializer_list)] @passes
[(try_expression "?" @passes) (macro_invocation "!" @passes) (await_expression "await" @passes) (token_tree "?" @passes)]
[(mod_item name: (_) @declared) (enum_variant name: (_) @declared) (field_initializer field: (_) @declared)]
[(attribute_item) (lifetime)] @declared
(impl_item trait: (_) @declared)
(function_signature_item name: (_) @name return_type: (_) @type) @function
