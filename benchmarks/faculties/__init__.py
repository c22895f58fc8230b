"""The proofs of faculties that need outside data or many cases."""
