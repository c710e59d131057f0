"""The embedding benchmark: one linear probe for every model, fitted on labels that only the host holds."""
