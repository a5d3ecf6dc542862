(function_definition name: (_) @name body: (_) @body) @function
(program (variable_assignment name: (variable_name) @name) @variable)
(program (declaration_command (variable_assignment name: (variable_name) @name) @variable))
(function_definition body: (_ (declaration_command [(variable_name) @local (variable_assignment name: (_) @local)])))

(command name: (_) @_called . argument: (_) @module @everything (#any-of? @_called "source" "."))

(comment) @comment
[(raw_string) (heredoc_body)] @string

(command_name (word) @use)
(command_name (word) @called)
[(simple_expansion (variable_name) @use) (expansion (variable_name) @use)]
