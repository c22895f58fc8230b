"""Pure rules: values and a time go in, values come out."""
