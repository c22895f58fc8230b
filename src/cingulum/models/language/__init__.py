"""Language models, through their makers' SDKs."""
