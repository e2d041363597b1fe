"""JSON Schemas and the AsyncAPI document, made from the types that the server itself decodes with."""
