"""An optional last stage that is trained on what one user went on to use."""
