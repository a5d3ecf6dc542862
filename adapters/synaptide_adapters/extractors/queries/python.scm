(class_definition name: (identifier) @name body: (_) @body) @class
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @base))
(function_definition name: (identifier) @name return_type: (_)? @type body: (_) @body) @function
(decorated_definition) @wrapper
(assignment left: (identifier) @name type: (_)? @type right: (_)? @value) @variable
(assignment left: (attribute object: (identifier) @receiver attribute: (identifier) @field) type: (_)? @type right: (_)? @value)

(parameters (identifier) @local)
(lambda_parameters (identifier) @local)
(default_parameter name: (identifier) @local)
(typed_parameter . (identifier) @local type: (_) @type)
(typed_default_parameter name: (identifier) @local type: (_) @type)
(list_splat_pattern (identifier) @local)
(dictionary_splat_pattern (identifier) @local)
(pattern_list (identifier) @local)
(tuple_pattern (identifier) @local)
(for_statement left: (identifier) @local)
(for_in_clause left: (identifier) @local)
(named_expression name: (identifier) @local)
(as_pattern_target (identifier) @local)
(case_pattern (dotted_name . (identifier) @local .))
[(lambda) (list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope

[(import_statement) (import_from_statement) (future_import_statement)] @import
(import_statement name: (dotted_name (identifier) (identifier)) @module)
(import_statement name: (dotted_name . (identifier) @module @alias))
(import_statement name: (aliased_import name: (_) @module alias: (_) @alias))
(import_from_statement module_name: (_) @module
  name: [(dotted_name) @imported (aliased_import name: (_) @imported alias: (_) @alias)])
(import_from_statement module_name: (_) @module (wildcard_import) @everything)

(comment) @comment
(expression_statement . (string) @docstring .)
(string) @string
(float) @number
(line_continuation) @layout
[(parenthesized_expression) (tuple) (tuple_pattern)] @parentheses
[(block) (binary_operator) (boolean_operator) (not_operator) (unary_operator) (comparison_operator)
 (conditional_expression) (lambda) (await) (tuple) (tuple_pattern) (expression_list) (pattern_list)] @group

(identifier) @use
"." @dot
(call arguments: (_) @arguments)
(keyword_argument name: (_) @declared)
