(struct_specifier name: (_) @name body: (_) @body) @class
(union_specifier name: (_) @name body: (_) @body) @class
(enum_specifier name: (_) @name body: (_) @body) @class
(type_definition type: [(struct_specifier !name) (union_specifier !name) (enum_specifier !name) (primitive_type)]
  declarator: (type_identifier) @name) @class
(function_definition type: (_)? @type declarator: [
  (function_declarator declarator: (_) @name)
  (_ (function_declarator declarator: (_) @name))
  (_ (_ (function_declarator declarator: (_) @name)))] body: (_) @body) @function
(function_definition (storage_class_specifier "static") declarator: [
  (function_declarator declarator: (identifier) @private) (_ (function_declarator declarator: (identifier) @private))])
(preproc_function_def name: (_) @name) @function
(preproc_def name: (_) @name value: (_)) @constant
(enumerator name: (_) @name) @constant
(declaration type: (_) @type . declarator: (init_declarator declarator: [
  (identifier) @name (_ declarator: (identifier) @name) (_ declarator: (_ declarator: (identifier) @name))])) @variable
(field_declaration type: (_) @type declarator: [(field_identifier) @field (pointer_declarator (field_identifier) @field)])

(parameter_declaration type: (_) @type declarator: [(identifier) @local (_ (identifier) @local)])
(parameter_declaration declarator: (function_declarator (parenthesized_declarator (_ (identifier) @local))))
(compound_statement (declaration type: (_) @type declarator: [(identifier) @local (pointer_declarator (identifier) @local)]))

(preproc_include path: (_) @module @everything)
; A prototype calls nothing.
(declaration declarator: [(function_declarator declarator: (_) @declared) (_ (function_declarator declarator: (_) @declared))])

(comment) @comment
[(string_literal) (char_literal)] @string
(parenthesized_expression) @parentheses
[(binary_expression) (unary_expression) (conditional_expression) (cast_expression) (pointer_expression)] @group

[(identifier) (type_identifier) (field_identifier)] @use
(field_expression operator: _ @dot)
(argument_list) @arguments
[(compound_statement) (for_statement)] @scope
(field_designator) @declared
(parenthesized_expression (cast_expression type: (_) @type)) @cast
