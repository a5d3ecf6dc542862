[(class_definition name: (_) @name body: (_)? @body) (object_definition name: (_) @name body: (_)? @body)] @class
[(trait_definition name: (_) @name body: (_)? @body) (enum_definition name: (_) @name body: (_)? @body)] @class
(type_definition name: (_) @name) @class
(extends_clause type: (_) @base)
(function_definition name: (_) @name return_type: (_)? @type body: (_) @body) @function
(function_declaration name: (_) @name return_type: (_)? @type) @function
(val_definition pattern: (identifier) @name type: (_)? @type value: (_) @value) @variable
(var_definition pattern: (identifier) @name type: (_)? @type value: (_) @value) @variable
(class_parameter name: (_) @field type: (_) @type)

(parameter name: (_) @local type: (_) @type)
(binding name: (_) @local type: (_)? @type)
(lambda_expression parameters: (identifier) @local)
(typed_pattern pattern: (identifier) @local type: (_) @type)
[(case_class_pattern pattern: (identifier) @local) (tuple_pattern (identifier) @local) (enumerator . (identifier) @local)]
[(block) (indented_block) (lambda_expression) (case_clause) (for_expression)] @scope

[(import_declaration) @import (package_identifier) @import]
(package_clause name: (_) @package)
(import_declaration . (identifier) @from (identifier) @path .)
(import_declaration . (identifier) @path . (namespace_wildcard) @everything)
(import_declaration . (identifier) @from (identifier) @path . (namespace_wildcard) @everything)
(import_declaration . (identifier) @prefix . (namespace_selectors) @list)
(import_declaration . (identifier) @from (identifier) @prefix . (namespace_selectors) @list)
(namespace_selectors [(identifier) @path (_ name: (_) @path alias: (identifier) @alias)])

[(comment) (block_comment)] @comment
[(string) (interpolated_string_expression) (character_literal)] @string
(parenthesized_expression) @parentheses
[(infix_expression) (prefix_expression)] @group

[(identifier) (type_identifier)] @use
"." @dot
[(call_expression arguments: (_) @arguments) (instance_expression arguments: (_) @arguments)]
(type_arguments) @passes
(arguments (assignment_expression left: (identifier) @declared))
